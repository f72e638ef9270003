import { stringify } from 'yaml';
import { requirePackage } from '../require-package.js';
import { findFrontmatter, lengthFault, parseFrontmatter } from '../text/frontmatter.js';
import { asString, formatJson, type Json, type JsonObject, unlessEmpty } from '../text/json.js';
import { isTooDeep, TOO_DEEP } from '../text/parse-json.js';

/** A command, agent or rule as its file has it. */
export interface PartDocument {
  fields: JsonObject;
  body: string;
  /** A strict parser reads the same fields. */
  wellFormed: boolean;
}

// Loaded on first use, since most plugins hold no TOML.
const toml = () => requirePackage<typeof import('smol-toml')>('smol-toml');

const FIELD_LINE = /^([A-Za-z][\w-]*):(?:[ \t]|$)/;

/** The keys that end a description, whose examples have lines such as `user: …`. */
const AFTER_DESCRIPTION =
  /^(?:name|model|color|globs|skills|effort|memory|hooks|readonly|arguments|\w+[-_][\w-]+|[a-z]+[A-Z]\w*|tools)$/;

/** Reads a file as the most lenient client does. `textKeys` stay as typed when YAML makes a list or map of them. */
export function parsePartDocument(
  path: string,
  source: string,
  textKeys: readonly string[] = [],
): PartDocument | { cause: string } {
  const text = source.replace(/\r\n?/g, '\n');
  if (path.endsWith('.toml')) return parseToml(text);
  const block = findFrontmatter(text);
  if (!block) return { fields: {}, body: text, wellFormed: true };
  const tooLong = lengthFault(block);
  if (tooLong) return { cause: `has frontmatter that cannot be read: ${tooLong}` };

  const strict = parseFrontmatter(text);
  const typed = typedFields(text.slice(block.start, block.end));
  const fields = 'fields' in strict ? strict.fields : Object.fromEntries([...typed].map(fieldAlone));
  for (const key of ['description', ...textKeys]) {
    if (typeof (fields[key] ?? '') !== 'string') fields[key] = typed.get(key)?.trim();
  }
  return { fields, body: text.slice(block.bodyStart), wellFormed: 'fields' in strict };
}

function parseToml(text: string): PartDocument | { cause: string } {
  try {
    const { prompt, ...fields } = toml().parse(text) as JsonObject;
    if (isTooDeep(fields)) return { cause: `is not valid TOML: ${TOO_DEEP}` };
    return { fields, body: asString(prompt) ?? '', wellFormed: true };
  } catch (error) {
    return { cause: `is not valid TOML: ${(error as Error).message.split('\n')[0]?.replace(/^.*?: /, '')}` };
  }
}

/** The text after each top-level key, down to the next. */
function typedFields(frontmatter: string): Map<string, string> {
  const typed = new Map<string, string>();
  let current: string | undefined;
  for (const line of frontmatter.split('\n')) {
    const key = FIELD_LINE.exec(line)?.[1];
    if (key && (current !== 'description' || AFTER_DESCRIPTION.test(key))) {
      current = key;
      typed.set(key, line.slice(key.length + 1));
    } else if (current) typed.set(current, `${typed.get(current)}\n${line}`);
  }
  return typed;
}

function fieldAlone([key, typed]: [string, string]): [string, Json | undefined] {
  const parsed = parseFrontmatter(`---\n${key}:${typed}\n---\n`);
  return [key, 'fields' in parsed && Object.keys(parsed.fields).length === 1 ? parsed.fields[key] : typed.trim()];
}

/** The text of a part's file, in the format that the ending of its path names. */
export function formatPartDocument(path: string, fields: JsonObject, body: string): string {
  if (path.endsWith('.json')) return formatJson({ ...fields, prompt: body });
  if (path.endsWith('.toml')) return toml().stringify({ ...fields, prompt: body });
  if (!unlessEmpty(fields)) return `${body}\n`;
  // One line for each value, in a form that YAML 1.1 and clients' own small parsers read alike.
  const options = { version: '1.1', lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true } as const;
  return `---\n${stringify(fields, options)}---\n\n${body}\n`;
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
