import { applyEdits, type Edit, getNodeValue, type Node, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import { LIMITS } from '../limits.js';
import type { Json } from './json.js';

export interface SyntaxFault {
  cause: string;
  offset: number;
}

interface Duplicate {
  key: string;
  offset: number;
}

export type ParsedJson = { value: Json; duplicates: Duplicate[] } | { fault: SyntaxFault };

const CAUSES: Record<string, string> = {
  InvalidCommentToken: 'JSON does not allow comments',
  InvalidSymbol: 'unexpected text; keys and strings need straight double quotes',
  PropertyNameExpected: 'a key in double quotes is expected here',
  ValueExpected: 'a value is expected here',
  ColonExpected: 'a colon is expected here',
  CommaExpected: 'a comma is expected here',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is text after the end of the document',
  UnexpectedEndOfString: 'a string is not closed on its line',
  InvalidEscapeCharacter: 'a backslash in a string must be doubled',
  InvalidCharacter: 'a string holds a raw control character',
};

/** What a chat, a web page or a merge leaves behind. */
const STRAYS: [start: RegExp, cause: string][] = [
  [/^```/, 'a Markdown code fence is not part of JSON'],
  [/^(?:<{7}|={7}|>{7})/, 'it holds the marks of a merge conflict'],
  [/^[\u00a0\u2000-\u200f\u202f\u3000\ufeff]/, 'a non-breaking or invisible space stands here; type a plain one'],
];

export const TOO_DEEP = `it is nested more than ${LIMITS.nesting} levels deep`;

/** For a value from another parser. A YAML alias inside its own anchor is endlessly deep. */
export function isTooDeep(value: unknown, levelsLeft: number = LIMITS.nesting): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levelsLeft === 0 || Object.values(value).some((item) => isTooDeep(item, levelsLeft - 1));
}

/** Parses strict JSON, naming the cause of a syntax error and finding keys that a plain parse would lose. */
export function parseJson(text: string): ParsedJson {
  const scanned = scan(text, false);
  return 'fault' in scanned ? scanned : { ...scanned, value: JSON.parse(text) };
}

/** Parses JSON with comments and trailing commas, as several clients accept in their own files. */
export function parseLooseJson(text: string): ParsedJson {
  const strict = parseJson(text);
  if ('value' in strict) return strict;
  const scanned = scan(text, true);
  if ('fault' in scanned) return scanned;
  // The tree's objects have no prototype, so `__proto__` is a key like any other. The clone makes them ordinary.
  return {
    ...scanned,
    value: structuredClone(getNodeValue(parseTree(text, [], { allowTrailingComma: true }) as Node)),
  };
}

/** The value of loose JSON, or nothing where the text has a syntax fault. */
export function looseValue(text: string): Json | undefined {
  const parsed = parseLooseJson(text);
  return 'value' in parsed ? parsed.value : undefined;
}

/** Parses a client's manifest or list of servers, where a number may stand for text. */
export function parseJsonAsTyped(text: string): ParsedJson {
  const parsed = parseLooseJson(text);
  const quoted = 'value' in parsed ? withNumbersAsTyped(text) : text;
  return quoted === text ? parsed : { ...parsed, value: (parseLooseJson(quoted) as { value: Json }).value };
}

/** Quotes each number that stands for text and would not be written back as typed: `1.10`, or an id of 20 digits. */
function withNumbersAsTyped(text: string): string {
  const edits: Edit[] = [];
  visit(text, {
    onLiteralValue(value, offset, length, _line, _column, path) {
      const typed = text.slice(offset, offset + length);
      if (typeof value !== 'number' || String(value) === typed) return;
      const [parent, key] = [path().at(-2), path().at(-1)];
      const isText =
        key === 'version' || ['args', 'env', 'headers'].includes(String(parent)) || /^\d{16,}$/.test(typed);
      if (isText) edits.push({ offset, length, content: `"${typed}"` });
    },
  });
  return applyEdits(text, edits);
}

class Stop extends Error {
  constructor(readonly fault: SyntaxFault) {
    super();
  }
}

function scan(text: string, isLoose: boolean): { duplicates: Duplicate[] } | { fault: SyntaxFault } {
  const duplicates: Duplicate[] = [];
  const open: Set<string>[] = [];
  const enter = (offset: number) => {
    if (open.push(new Set()) > LIMITS.nesting) throw new Stop({ cause: TOO_DEEP, offset });
  };
  const leave = () => void open.pop();
  try {
    visit(
      text,
      {
        onObjectBegin: enter,
        onArrayBegin: enter,
        onObjectEnd: leave,
        onArrayEnd: leave,
        onObjectProperty(key, offset) {
          if (open.at(-1)?.has(key)) duplicates.push({ key, offset });
          open.at(-1)?.add(key);
        },
        onError(error, offset) {
          throw new Stop(describe(text, printParseErrorCode(error), offset));
        },
      },
      { disallowComments: !isLoose, allowTrailingComma: isLoose },
    );
  } catch (error) {
    if (error instanceof Stop) return { fault: error.fault };
    throw error;
  }
  return { duplicates };
}

function describe(text: string, code: string, offset: number): SyntaxFault {
  if (text.trim() === '') return { cause: 'the file is empty', offset: 0 };
  const culprit = text.slice(offset, offset + 7);
  const stray = STRAYS.find(([pattern]) => pattern.test(culprit));
  if (stray) return { cause: stray[1], offset };
  const before = text.slice(0, offset).trimEnd();
  if (before.endsWith(',') && /[}\]]/.test(text.charAt(offset))) {
    return { cause: 'JSON does not allow a trailing comma', offset: before.length - 1 };
  }
  return { cause: CAUSES[code] ?? 'a value is malformed', offset };
}
