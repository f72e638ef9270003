import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import { LIMITS } from '../limits.js';
import type { Json } from './json.js';

export interface SyntaxFault {
  cause: string;
  offset: number;
}

export type ParsedJson = { value: Json; duplicates: { key: string; offset: number }[] } | { fault: SyntaxFault };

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

class TooDeep extends Error {
  constructor(readonly offset: number) {
    super();
  }
}

/** Parses strict JSON, naming the cause of a syntax error and finding keys that a plain parse would lose. */
export function parseJson(text: string): ParsedJson {
  const duplicates: { key: string; offset: number }[] = [];
  const open: Set<string>[] = [];
  const faults: SyntaxFault[] = [];
  const enter = (offset: number) => {
    if (open.push(new Set()) > LIMITS.jsonDepth) throw new TooDeep(offset);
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
          if (faults.length === 0) faults.push(describe(text, printParseErrorCode(error), offset));
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (!(error instanceof TooDeep)) throw error;
    faults.push({ cause: `it is nested more than ${LIMITS.jsonDepth} levels deep`, offset: error.offset });
  }
  return faults[0] ? { fault: faults[0] } : { value: JSON.parse(text), duplicates };
}

/** Parses JSON with comments and trailing commas, as several clients accept in their own files. */
export function parseLooseJson(text: string): ParsedJson {
  const strict = parseJson(text);
  if (!('fault' in strict) || !/comment|trailing comma/.test(strict.fault.cause)) return strict;
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  return error ? { fault: describe(text, printParseErrorCode(error.error), error.offset) } : { value, duplicates: [] };
}

function describe(text: string, code: string, offset: number): SyntaxFault {
  if (text.trim() === '') return { cause: 'the file is empty', offset: 0 };
  const before = text.slice(0, offset).trimEnd();
  if (before.endsWith(',') && /[}\]]/.test(text.charAt(offset))) {
    return { cause: 'JSON does not allow a trailing comma', offset: before.length - 1 };
  }
  return { cause: CAUSES[code] ?? 'a value is malformed', offset };
}
