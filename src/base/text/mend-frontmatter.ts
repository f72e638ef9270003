import { findFrontmatter, lengthFault, lineBreakOf, parseFrontmatter, yamlString } from './frontmatter.js';
import { quote } from './words.js';

/** How each flaw is mended, in a ledger's words. */
const MENDS = {
  opening: () => 'Its frontmatter is moved to the first line.',
  breaks: () => 'Its lines end in LF, where they ended in CR alone.',
  /** A bare value on one line, which some clients quote by themselves. */
  line: (key: string) => `Its ${key} is not valid YAML, and is quoted.`,
  value: (key: string) => `Its ${key} is not valid YAML, and is quoted.`,
  tabs: (key: string) => `Its ${key} is indented with spaces, as YAML needs.`,
  repeat: (key: string) => `Of its repeated ${key}, the last is kept.`,
  comment: (key: string) => `Its ${key} is quoted, so that it does not end at "#".`,
  type: (key: string) => `Its ${key} is quoted, so that it is text.`,
};

export interface Mend {
  flaw: keyof typeof MENDS;
  key?: string;
}

export const describeMend = ({ flaw, key = '' }: Mend) => MENDS[flaw](quote(key));

interface Field {
  key: string;
  /** All that follows the colon, down to the next key. */
  typed: string;
}

const FIELD_LINE = /^([A-Za-z_][\w-]*):(?=\s|$)/;
const OPENS_WITH_FIELD = /^\s*---[ \t]*\r?\n(?:[ \t]*(?:#.*)?\r?\n)*[A-Za-z_][\w-]*:\s/;

/** The keys that end a description, whose examples have lines such as `user: …`. */
const AFTER_DESCRIPTION =
  /^(?:name|model|color|globs|skills|effort|memory|hooks|readonly|arguments|license|compatibility|metadata|\w[a-zA-Z\d]*[-_][\w-]+|[a-z]+[A-Z]\w*|tools)$/;

/** Prose has `#news` and `#12`, where a comment has a space after its mark. */
const CUT_AT_HASH = /^(?![ \t]*["'|>[{])(?:[^#]|(?<=\S)#)*(?<=[ \t])#[^\s#]/;

/** The keys whose text may have a `#`, or run on over lines that are not indented. */
const PROSE_KEYS = ['description', 'argument-hint'];

/**
 * Rewrites the fields that YAML refuses or misreads so that they say what was typed, and leaves all other lines as they
 * are. The values of `textKeys` are text, whatever they look like. `cause` says why the meaning is not clear.
 */
export function mendFrontmatter(
  written: string,
  textKeys: readonly string[],
): { text: string; mends: Mend[] } | { cause: string } {
  const mends: Mend[] = [];
  let text = written;
  if (/^\s*---[ \t]*\r(?!\n)/.test(text)) {
    text = text.replace(/\r\n?/g, '\n');
    mends.push({ flaw: 'breaks' });
  }
  const opensWithField = OPENS_WITH_FIELD.test(text);
  if (opensWithField && !text.startsWith('---')) {
    text = text.trimStart();
    mends.push({ flaw: 'opening' });
  }
  const block = findFrontmatter(text);
  if (!block) return opensWithField ? { cause: 'no "---" line closes it' } : { text, mends };
  const tooLong = lengthFault(text.slice(block.start, block.end));
  if (tooLong) return { cause: tooLong };

  const whole = parseFrontmatter(text);
  const { preamble, fields } = splitFields(text.slice(block.start, block.end), 'fault' in whole);
  const lineBreak = lineBreakOf(text);
  const last = new Map(fields.map((field) => [field.key, field]));
  const lines = fields.map((field) => {
    const { key, typed } = field;
    if (last.get(key) !== field) {
      mends.push({ flaw: 'repeat', key });
      return '';
    }
    const read = 'fields' in whole ? whole.fields : fieldsOf(field);
    const mended = read ? misreading(field, read[key], textKeys) : refusal(field);
    if (mended) mends.push({ flaw: mended.flaw, key });
    return `${key}:${mended?.typed.replace(/\r?\n/g, lineBreak) ?? typed}`;
  });
  const mended = text.slice(0, block.start) + preamble + lines.join('') + text.slice(block.end);
  const parsed = mended === text ? whole : parseFrontmatter(mended);
  return 'fault' in parsed ? { cause: parsed.fault.cause } : { text: mended, mends };
}

/** Whether YAML takes the end of the description for a comment. */
export function isCutAtHash(text: string): boolean {
  const block = findFrontmatter(text);
  const mended = block && /\s#\S/.test(text.slice(0, block.end)) && mendFrontmatter(text, ['description']);
  return Boolean(mended && 'mends' in mended && mended.mends.some(({ flaw }) => flaw === 'comment'));
}

function splitFields(frontmatter: string, isBroken: boolean): { preamble: string; fields: Field[] } {
  const fields: Field[] = [];
  let [preamble, isInProse] = ['', false];
  for (const line of frontmatter.split(/(?<=\n)/)) {
    const [key, current] = [FIELD_LINE.exec(line)?.[1], fields.at(-1)];
    const isExample = (word: string) =>
      (isInProse || /^(?:user|assistant|[A-Z].*)$/.test(word)) && !AFTER_DESCRIPTION.test(word);
    if (key && !(isBroken && current?.key === 'description' && isExample(key))) {
      fields.push({ key, typed: line.slice(key.length + 1) });
      isInProse = false;
    } else if (current) {
      current.typed += line;
      isInProse ||= /^[^\s#]/.test(line);
    } else preamble += line;
  }
  return { preamble, fields };
}

function fieldsOf({ key, typed }: Field) {
  const parsed = parseFrontmatter(`---\n${key}:${typed}---\n`);
  return 'fields' in parsed && Object.keys(parsed.fields).length === 1 ? parsed.fields : undefined;
}

type Rewrite = { flaw: Mend['flaw']; typed: string } | undefined;

const quoted = (flaw: Mend['flaw'], value: string): Rewrite => ({ flaw, typed: ` ${yamlString(value)}\n` });

/** The lines of a value, without the comments below it. */
const linesOf = ({ typed }: Field) => {
  const lines = typed.trim().split(/\r?\n/);
  return lines.slice(0, lines.findLastIndex((line, index) => index === 0 || /^(?!#).*\S/.test(line)) + 1);
};

const folded = (lines: readonly string[]) => lines.flatMap((line) => line.trim() || []).join(' ');

function misreading(field: Field, value: unknown, textKeys: readonly string[]): Rewrite {
  if (!textKeys.includes(field.key)) return undefined;
  const text = folded(linesOf(field));
  if (PROSE_KEYS.includes(field.key) && CUT_AT_HASH.test(field.typed.split('\n', 1)[0] as string))
    return quoted('comment', text);
  if (typeof (value ?? '') === 'string') return undefined;
  return quoted('type', typeof value === 'object' ? text : text.replace(/\s#.*/, '').trim());
}

function refusal(field: Field): Rewrite {
  const { key } = field;
  const spaced = field.typed.replace(/(?<=\n)\t+/g, (tabs) => '  '.repeat(tabs.length));
  if (spaced !== field.typed && fieldsOf({ key, typed: spaced })) return { flaw: 'tabs', typed: spaced };

  const lines = linesOf(field);
  const [first = '', ...rest] = lines;
  const isToolList = /tools$/i.test(key);
  if (rest.length === 0) {
    const value = isToolList ? first.replace(/(\([^)]*\)?)|["'[\]]/g, '$1') : first;
    return quoted(value === first && !/^["']/.test(first) ? 'line' : 'value', value);
  }
  const isIndented = rest.every((line) => !/^\S/.test(line));
  // As text, a restriction would not hold. And prose below another field is a body that no "---" set apart.
  if (isToolList || key === 'hooks' || !(isIndented || PROSE_KEYS.includes(key))) return undefined;
  const prose = /^[|>][+-]?$/.test(first.trim()) ? rest : lines;
  return quoted('value', isIndented ? folded(prose) : prose.join('\n').trim());
}

/** For a client that ends the frontmatter at any `---`, even inside a value, and so would miss the fields below. */
export function withoutInnerFences(text: string): string {
  const block = findFrontmatter(text);
  const parsed = block && text.slice(block.start, block.end).includes('---') && parseFrontmatter(text);
  if (!parsed || 'fault' in parsed) return text;
  const lineBreak = lineBreakOf(text);
  const escaped = (value: unknown) => JSON.stringify(value).replace(/(?<=--)-/g, '\\u002d');
  const lines = Object.entries(parsed.fields).map(
    ([key, value]) => `${/^\w+(?:-\w+)*$/.test(key) ? key : escaped(key)}: ${escaped(value)}${lineBreak}`,
  );
  return text.slice(0, parsed.start) + lines.join('') + text.slice(parsed.end);
}
