import { isMap, isNode, isScalar, isSeq, visit } from 'yaml';
import { LIMITS } from '../limits.js';
import type { JsonPath } from './json.js';
import { isTooDeep, TOO_DEEP } from './parse-json.js';
import { parseYamlDocument } from './parse-yaml.js';
import { yamlFault } from './yaml-fault.js';

export interface YamlDocument {
  value: unknown;
  /** Where the deepest key or item of the path that the text has begins. */
  offsetOf(at: JsonPath): number;
  /** Where a text ends at a ` #` that looks like a part of it, as in `issue #42`. */
  cuts: number[];
}

export interface YamlDocumentFault {
  /** A clause such as `holds multiple documents`. */
  cause: string;
  offset?: number;
  hint?: string;
}

/** Parses a YAML file that a person wrote. */
export function parseYaml(text: string): YamlDocument | { fault: YamlDocumentFault } {
  const parsed = parseYamlDocument(text);
  const invalid = (cause: string, offset?: number) => ({ fault: { cause: `is not valid YAML: ${cause}`, offset } });
  const [error] = [...parsed.errors, ...parsed.warnings];
  if (error?.code === 'MULTIPLE_DOCS')
    return { fault: { cause: 'holds multiple documents', hint: 'Remove the "---" line between them.' } };
  if (error) {
    const { cause, offset } = yamlFault(text, error);
    return invalid(cause, offset);
  }
  try {
    const value: unknown = parsed.toJS({ maxAliasCount: LIMITS.yamlAliases });
    if (isTooDeep(value)) return invalid(TOO_DEEP);
    const cuts: number[] = [];
    visit(parsed, {
      Scalar(_, { type, range }) {
        if (type === 'PLAIN' && range && /^ #\S/.test(text.slice(range[1], range[1] + 3))) cuts.push(range[1]);
      },
    });
    return { value, cuts, offsetOf: (at) => offsetIn(parsed.contents, at) };
  } catch (cause) {
    return invalid((cause as Error).message);
  }
}

function offsetIn(root: unknown, at: JsonPath): number {
  let [node, offset] = [root, 0];
  for (const step of at) {
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
    const marker = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(marker)) break;
    [node, offset] = [pair ? pair.value : marker, marker.range?.[0] ?? offset];
  }
  return offset;
}
