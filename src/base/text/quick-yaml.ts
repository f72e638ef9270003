import { CORE_SCHEMA, load } from 'js-yaml';
import { isObject, type JsonObject } from './json.js';

const KEY = /(?!null:)[a-z][\w-]{0,99}:/.source;
const VALUE = [
  /[a-z](?:[^:]|:(?! |$))*/,
  /"(?:[^"\\\n\r]|\\["\\n])*"/,
  /'(?:[^'\n\r]|'')*'/,
  /\d{1,9}(?:\.\d{1,9}){0,2}/,
  /\[[a-z][a-z ,-]*\]/,
  /[|>]-?/,
].map(({ source }) => source);

/** A key, an item or a continuation two spaces in, with a value that ends on its line. Beyond these, the two parsers differ. */
const USUAL_LINE = new RegExp(`^(?:(?:  - |  |(?=${KEY}))(?:${KEY}(?: |$))?(?:${VALUE.join('|')})?)?$`, 'i');
const UNUSUAL = /[^\n\r -~\u00a0-\u2027\u202a-\ufefe]|\r(?!\n)|null *:|^ (?:[^\n:]|:(?! )){1000}|^ +\r?$/im;

/**
 * The fields of a usual block, from a parser that is several times as fast as the one that knows positions. Any other
 * block, and any with a fault, is left to that one.
 */
export function quickFields(block: string): JsonObject | undefined {
  if (UNUSUAL.test(block) || !block.split(/\r?\n/).every((line) => USUAL_LINE.test(line))) return undefined;
  try {
    const fields = load(block, { schema: CORE_SCHEMA });
    return isObject(fields) ? fields : undefined;
  } catch {
    return undefined;
  }
}
