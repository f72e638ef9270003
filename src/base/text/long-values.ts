import { LIMITS } from '../limits.js';
import type { Json, JsonPath } from './json.js';
import { quote } from './words.js';

/** Words for a person or a model, and pictures. Only the size of their file bounds them. */
const PROSE_KEY = /(?:description|content|prompt|instructions|comment|icon|logo)$/i;

/** These reach a program or a request as a whole, so their items count together. */
const WHOLE_KEY = /^(?:command|args|env|headers)$/;

const isLong = (text: string) => text.length > LIMITS.valueCharacters;

/** The first key or value that is too long to scan, with a clause that follows the name of its file. */
export function longValueIn(value: Json | undefined, at: JsonPath = []): { cause: string; at: JsonPath } | undefined {
  const key = String(at.at(-1));
  const isTooLong =
    typeof value === 'string'
      ? isLong(value) && !PROSE_KEY.test(key)
      : WHOLE_KEY.test(key) && isFlat(value) && isLong(wordsOf(value).join(' '));
  if (isTooLong || isLong(key)) {
    const most = LIMITS.valueCharacters.toLocaleString('en');
    return {
      cause: `has more than ${most} characters at ${quote(at.join('.'))}; shorten that, or move it into a file`,
      at,
    };
  }
  if (typeof value !== 'object' || value === null) return undefined;
  for (const [step, item] of Object.entries(value)) {
    const found = longValueIn(item, [...at, step]);
    if (found) return found;
  }
  return undefined;
}

const wordsOf = (value: Json | undefined) => (Array.isArray(value) ? value : Object.entries(value ?? {}).flat());

/** A table of commands or servers may have such a key too. */
const isFlat = (value: Json | undefined) => Object.values(value ?? {}).every((item) => typeof item !== 'object');
