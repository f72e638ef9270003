import { compareText } from '../base/text/words.js';

/** The text that `sha256sum` writes, and `sha256sum -c` reads. */
export function formatSums(files: readonly { name: string; sha256: string }[]): string {
  return files
    .toSorted((a, b) => compareText(a.name, b.name))
    .map(({ name, sha256 }) => `${sha256}  ${name}\n`)
    .join('');
}

/** Each name's sum, and the numbers of the lines that give none. A name is never a path. */
export function parseSums(text: string): { sums: Map<string, string>; badLines: number[] } {
  const sums = new Map<string, string>();
  const badLines: number[] = [];
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    const [, sum, name] = /^([0-9a-f]{64}) [ *](\w[\w.-]*)$/.exec(line) ?? [];
    if (sum && name && !sums.has(name)) sums.set(name, sum);
    else if (line !== '') badLines.push(index + 1);
  }
  return { sums, badLines };
}
