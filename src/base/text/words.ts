import { distance } from 'fastest-levenshtein';

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** Quotes a plugin's text inside a message, cut to a readable length. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 120 ? `${text.slice(0, 117)}...` : text);
}

/** With the white space around it. A run of that is tried only from its start. */
export const COMMA = /(?:(?<!\s)\s+)?,\s*/;

export function sentenceList(items: readonly string[], conjunction = 'and'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

/** The edit distance, where two swapped letters are one slip of the fingers. */
function slips(a: string, b: string): number {
  const edits = distance(a, b);
  const letters = (text: string) => [...text].sort().join('');
  return edits === 2 && letters(a) === letters(b) ? 1 : edits;
}

/** The candidate that `word` is most likely a misspelling of. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const fold = (text: string) => text.toLowerCase().replace(/[-_$]/g, '');
  const folded = fold(word);
  let best: string | undefined;
  let bestDistance = word.length > 4 ? 3 : 2;
  for (const candidate of candidates) {
    const other = fold(candidate);
    if (Math.abs(other.length - folded.length) >= bestDistance) continue;
    const edits = slips(folded, other);
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best;
}

export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const match = closest(word, candidates);
  return match && `Did you mean "${match}"?`;
}

/** Lowercase ASCII letters and digits joined by single hyphens: a legal name in every client and file system. */
export function slug(text: string, fallback: string): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words = plain
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-/, '')
    .slice(0, 64)
    .replace(/-$/, '');
  return WINDOWS_DEVICE.test(words) ? `${words}-${fallback}` : words || fallback;
}

/** Windows keeps these file names, whatever their ending. */
export const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com[1-9]|lpt[1-9])(?:\.|$)/i;

/** `name`, or `name-2` and so on when it is taken. */
export function unusedName(name: string, isTaken: (candidate: string) => boolean): string {
  let candidate = name;
  for (let suffix = 2; isTaken(candidate); suffix++) candidate = `${name}-${suffix}`;
  return candidate;
}

/** Code-unit order, which no locale changes. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** One word in a POSIX shell, whatever it holds. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** The first few items, and how many more there are. */
export function sample(items: readonly string[], most = 3): string {
  return sentenceList(items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items);
}
