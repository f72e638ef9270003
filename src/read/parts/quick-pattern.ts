const MOST = { characters: 2000, groups: 6, repeatsInBranch: 4 };

/**
 * A plugin's matcher as an expression to try on tool and event names, unless that could take for ever.
 * Such a matcher is left for the bridge to test, when the hook fires.
 */
export function quickPattern(pattern: string): RegExp | undefined {
  if (pattern.length > MOST.characters || /\)[*+{]/.test(pattern)) return undefined;
  const repeats = pattern.split('|').map((branch) => branch.match(/[*+{]|(?<!\()\?/g)?.length ?? 0);
  const isQuick = pattern.split('(').length - 1 <= MOST.groups && Math.max(...repeats) <= MOST.repeatsInBranch;
  return isQuick ? new RegExp(pattern) : undefined;
}
