import { isObject } from '../../base/text/json.js';
import { compareText } from '../../base/text/words.js';
import { sha256 } from '../../base/tree/digest.js';
import type { PluginFile } from '../../base/tree/file.js';

/** Fields that describe a thing or tune its timing. Any other may grant something, unless an adapter knows better. */
const INERT =
  /^(?:\$schema|\$?_?comment|id|name|version|(?:short|long)?description|title|label|note|displayName|authors?|contributors|maintainers|publisher|homepage|repository|bugs|funding|licen[cs]e|keywords|category|tags|logo|icons?|color|\w*timeout(?:_?(?:secs?|ms))?)$/i;

export function isInert(key: string): boolean {
  return INERT.test(key);
}

/** JSON that is the same whatever the order of its keys and the wording of its descriptions. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (key, item) => {
    if (typeof item === 'string' && (key === 'description' || key === 'title')) return undefined;
    return isObject(item) ? sortedEntries(item) : item;
  });
}

export function sortedEntries<T>(record: Readonly<Record<string, T>>): Record<string, T> {
  return Object.fromEntries(Object.entries(record).sort(([a], [b]) => compareText(a, b)));
}

/** Stands for content in a plan or a policy. 128 bits leave no room for a second content with the same mark. */
export function contentMark(file: PluginFile): string {
  return `sha256:${sha256(file).slice(0, 32)}`;
}
