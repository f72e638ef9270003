import { stringify } from 'yaml';
import { requirePackage } from '../../base/require-package.js';
import { parseFrontmatter } from '../../base/text/frontmatter.js';
import { formatJson, type JsonObject, unlessEmpty } from '../../base/text/json.js';
import { mendFrontmatter, withoutInnerFences } from '../../base/text/mend-frontmatter.js';
import { isTooDeep, TOO_DEEP } from '../../base/text/parse-json.js';
import { closest, quote } from '../../base/text/words.js';
import type { PartDocument } from '../../model/vocabulary.js';

// Loaded on first use, since most plugins hold no TOML.
const toml = () => requirePackage<typeof import('smol-toml')>('smol-toml');

/** The fields that are text in every client, whatever YAML makes of `1.10` or `[x]`. */
export const TEXT_KEYS = ['name', 'description', 'model'];

/** Reads a file as its author meant it. `textKeys` are further fields that are text. `promptKey` holds a TOML body. */
export function parsePartDocument(
  path: string,
  source: string,
  textKeys: readonly string[] = [],
  promptKey = 'prompt',
): PartDocument | { cause: string } {
  const written = source.replace(/\r\n?/g, '\n');
  if (path.endsWith('.toml')) return parseTomlDocument(written, promptKey);
  const mended = mendFrontmatter(written, [...TEXT_KEYS, ...textKeys]);
  if ('cause' in mended) return { cause: `has frontmatter that cannot be read: ${mended.cause}` };
  const parsed = parseFrontmatter(mended.text);
  return 'fields' in parsed
    ? { fields: parsed.fields, body: mended.text.slice(parsed.bodyStart) }
    : { fields: {}, body: written };
}

export function parseToml(text: string): { fields: JsonObject } | { cause: string } {
  try {
    const fields = toml().parse(text) as JsonObject;
    return isTooDeep(fields) ? { cause: `is not valid TOML: ${TOO_DEEP}` } : { fields };
  } catch (error) {
    return { cause: `is not valid TOML: ${(error as Error).message.split('\n')[0]?.replace(/^.*?: /, '')}` };
  }
}

function parseTomlDocument(text: string, promptKey: string): PartDocument | { cause: string } {
  const parsed = parseToml(text);
  if ('cause' in parsed) return parsed;
  const { [promptKey]: prompt, ...fields } = parsed.fields;
  if (prompt === undefined) {
    const meant = Object.keys(fields).find((key) => closest(key.toLowerCase(), [promptKey]));
    return { cause: `has no ${quote(promptKey)}${meant ? `; rename its ${quote(meant)}` : ' at its top level'}` };
  }
  if (typeof prompt !== 'string') return { cause: `has a ${quote(promptKey)} that is not text; put it in quotes` };
  const isDescribed = typeof (fields.description ?? '') === 'string';
  return isDescribed ? { fields, body: prompt } : { cause: 'has a "description" that is not text; put it in quotes' };
}

/** The text of a part's file, in the format that the ending of its path names. */
export function formatPartDocument(path: string, fields: JsonObject, body: string, promptKey = 'prompt'): string {
  if (path.endsWith('.json')) return formatJson({ ...fields, prompt: body });
  if (path.endsWith('.toml')) return toml().stringify({ ...fields, [promptKey]: body });
  if (!unlessEmpty(fields)) return `${body}\n`;
  // One line for each value, in a form that YAML 1.1 and clients' own small parsers read alike.
  const options = { version: '1.1', lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true } as const;
  return withoutInnerFences(`---\n${stringify(fields, options)}---\n\n${body}\n`);
}

/** The fields that are set and not `known`, and among them those that the client acts on. */
export function unreadFields(
  fields: JsonObject,
  known: readonly (string | undefined)[],
  otherKeys: readonly string[] = [],
): { otherFields: string[]; activeFields: string[] } {
  const otherFields = Object.keys(fields).filter((key) => !known.includes(key) && (fields[key] ?? false) !== false);
  return { otherFields, activeFields: otherFields.filter((key) => otherKeys.includes(key)) };
}
