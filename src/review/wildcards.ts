/** A pattern's literal stretches. `*` separates them; `\*` and `\\` stand for those characters. */
function stretchesOf(pattern: string): string[] {
  const stretches = [''];
  for (const [token] of pattern.matchAll(/\\[\\*]|./gs)) {
    if (token === '*') stretches.push('');
    else stretches[stretches.length - 1] += token.at(-1) as string;
  }
  return stretches;
}

/** Whether all of `text` fits the pattern. No `*` may stand for text that `barred` matches. */
export function fits(pattern: string, text: string, barred?: RegExp): boolean {
  if (!/[*\\]/.test(pattern)) return pattern === text;
  const [first = '', ...rest] = stretchesOf(pattern);
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const [index, stretch] of rest.entries()) {
    const start = index === rest.length - 1 ? text.length - stretch.length : text.indexOf(stretch, position);
    if (start < position || !text.startsWith(stretch, start) || barred?.test(text.slice(position, start))) return false;
    position = start + stretch.length;
  }
  return position === text.length;
}

/** The pattern that only this text fits. */
export function literalPattern(text: string): string {
  return text.replace(/[\\*]/g, '\\$&');
}

/** Whether being allowed the tool `wide` includes `narrow`: `Bash` and `Bash(git *)` both include `Bash(git log)`. */
export function includesTool(wider: string, narrower: string): boolean {
  // `git:*` is the older spelling of `git *`.
  const [wide, narrow] = [wider, narrower].map((tool) => tool.replace(/:\*\)$/, ' *)')) as [string, string];
  const bare = narrow.replace(/\(.*/s, '');
  return (
    wide === narrow ||
    fits(wider, narrower) ||
    fits(wide, narrow) ||
    fits(wide.replace(/ \*\)$/, ')'), narrow) ||
    fits(wide, bare) ||
    wide === `${bare}(*)`
  );
}
