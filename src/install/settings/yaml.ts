import { isCollection, isMap, isScalar, isSeq, type Pair, type ParsedNode, parseDocument, stringify } from 'yaml';
import { LIMITS } from '../../limits.js';
import { lineBreakOf } from '../../text/frontmatter.js';
import type { KeyPath, Span, Syntax } from './syntax.js';
import { lineEnd, lineStart, splice } from './syntax.js';

// Edits are made in the text, since printing the parsed document again would tidy all of it.

type ParsedPair = Pair<ParsedNode, ParsedNode | null>;

const parsed = (text: string) => parseDocument(text, { prettyErrors: false, logLevel: 'silent', uniqueKeys: false });
const columnOf = (text: string, offset: number) => offset - lineStart(text, offset);

function pairOf(node: unknown, key: string): ParsedPair | undefined {
  return isMap(node)
    ? (node.items as ParsedPair[]).findLast((pair) => isScalar(pair.key) && pair.key.value === key)
    : undefined;
}

function locate(text: string, at: KeyPath): { node: ParsedNode | null; key?: ParsedNode } {
  let found: ReturnType<typeof locate> = { node: parsed(text).contents };
  for (const step of at) {
    const pair = pairOf(found.node, step);
    found = { node: pair?.value ?? null, key: pair?.key };
  }
  return found;
}

function blankAt(text: string, at: KeyPath): Span | undefined {
  const [start = 0, end = 0] = locate(text, at).node?.range ?? [];
  return /^(?:[[{]\s*[\]}]|null|~)$/.test(text.slice(start, end)) ? { start, end } : undefined;
}

export const yamlSyntax: Syntax = {
  blankAt,

  parse(text) {
    const document = parsed(text);
    const [error] = document.errors;
    if (error) return { fault: { cause: error.message.replace(/\s+/g, ' '), offset: error.pos[0] } };
    try {
      return { value: document.toJS({ maxAliasCount: LIMITS.yamlAliases }) ?? undefined };
    } catch (cause) {
      return { fault: { cause: (cause as Error).message, offset: 0 } };
    }
  },

  isEmpty(text, at) {
    const { node, key } = locate(text, at);
    const isBareKey = key !== undefined && /^\s*:\s*$/.test(text.slice(key.range[1], lineEnd(text, key.range[1])));
    return blankAt(text, at) !== undefined || (isBareKey && isScalar(node) && node.value === null);
  },

  insert(text, at, key, value) {
    const { node, key: parentKey } = locate(text, at);
    const alone = key === undefined ? [value] : { [key]: value };
    const inFlow = stringify(alone, {
      collectionStyle: 'flow',
      flowCollectionPadding: false,
      lineWidth: 0,
      version: '1.1',
    }).trimEnd();
    const blank = blankAt(text, at);
    if (blank) return splice(text, blank.start, blank.end, inFlow);
    if (isCollection(node) && node.flow) {
      return splice(
        text,
        node.range[0] + 1,
        node.range[0] + 1,
        inFlow.slice(1, -1) + (node.items.length > 0 ? ', ' : ''),
      );
    }

    const lineBreak = lineBreakOf(text);
    const column = isCollection(node)
      ? columnOf(text, node.range[0])
      : parentKey
        ? columnOf(text, parentKey.range[0]) + 2
        : 0;
    const lines = stringify(alone, { lineWidth: 0, version: '1.1' })
      .trimEnd()
      .split('\n')
      .map((line) => ' '.repeat(column) + line)
      .join(lineBreak);
    if (!parentKey) return /(?:^|\n)$/.test(text) ? text + lines + lineBreak : text + lineBreak + lines;
    const above = (isSeq(node) && (node.items.at(-1) as ParsedNode)) || parentKey;
    const position = lineEnd(text, above.range[0]);
    return splice(text, position, position, lineBreak + lines);
  },

  cut(text, at, which) {
    const { node } = locate(text, at);
    const pair = typeof which === 'string' ? pairOf(node, which) : undefined;
    const item = isSeq(node) ? (node.items[Number(which)] as ParsedNode) : undefined;
    const start = (item ?? pair?.key)?.range[0] ?? 0;
    if (isCollection(node) && node.flow) {
      const end = (item ?? pair?.value)?.range[1] ?? start;
      const following = /^\s*, ?/.exec(text.slice(end))?.[0];
      if (following) return splice(text, start, end + following.length);
      return splice(text, start - (/,\s*$/.exec(text.slice(0, start))?.[0].length ?? 0), end);
    }
    const [above, below] = [text.slice(0, lineStart(text, start)), text.slice(lineEnd(text, start))];
    return above === '' ? below.replace(/^\r?\n/, '') : above.replace(/\r?\n$/, '') + below;
  },

  cutRoot: (text) => text,
};
