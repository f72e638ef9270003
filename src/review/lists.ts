import { groupBy } from '../base/text/group-by.js';

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** The first item for each key. */
export function uniqueBy<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}

/** The items of `these` that `those` lacks. */
export function missingFrom<T>(those: Iterable<T>, these: readonly T[]): T[] {
  const known = new Set(those);
  return these.filter((item) => !known.has(item));
}
