import { asObject, filterEntries, isObject, isSameJson, type Json, own } from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';
import type { SettingEntry } from '../../model/contract/installer.js';
import { type KeyPath, type Syntax, splice } from './syntax.js';

/** A container that an edit made or, with `was`, found blank and wrote anew. It is put back once it is empty again. */
export interface MadeContainer {
  at: KeyPath;
  was?: string;
}

/** Why a file is left alone, as a clause. */
export class SettingsFault extends Error {}

export function parseSettings(syntax: Syntax, text: string): Json | undefined {
  const result = syntax.parse(text);
  if ('value' in result) return result.value;
  const line = text.slice(0, result.fault.offset).split('\n').length;
  throw new SettingsFault(`does not parse at line ${line}: ${result.fault.cause}`);
}

export function valueAt(root: Json | undefined, at: KeyPath): Json | undefined {
  return at.reduce((value, key) => own(asObject(value), key), root);
}

/** The key or index that holds the entry. */
export function memberFor(root: Json | undefined, entry: SettingEntry): string | number | undefined {
  const { at, key, value, knownBy = 'name' } = entry;
  const container = valueAt(root, at);
  if (key !== undefined) return Object.hasOwn(asObject(container), key) ? key : undefined;
  const identity = (item: Json) => (isObject(item) ? item[knownBy] : item);
  const index = Array.isArray(container) ? container.findLastIndex((item) => identity(item) === identity(value)) : -1;
  return index < 0 ? undefined : index;
}

/** Adds an entry that the text does not have, and changes no other byte. */
export function addEntry(syntax: Syntax, text: string, entry: SettingEntry): { text: string; made: MadeContainer[] } {
  const { at, key, value } = entry;
  const root = parseSettings(syntax, text);
  const prefixes = [...Array(at.length + 1).keys()].map((length) => at.slice(0, length));
  for (const path of prefixes) {
    const [found, wantsList] = [valueAt(root, path) ?? null, path.length === at.length && key === undefined];
    if (found === null || (wantsList ? Array.isArray(found) : isObject(found))) continue;
    throw new SettingsFault(
      `has ${path.length > 0 ? `a ${quote(path.join('.'))}` : 'a top level'} that is not ${wantsList ? 'a list' : 'a map'}`,
    );
  }
  const missing = prefixes.filter((path) => valueAt(root, path) === undefined);
  const parent = prefixes[prefixes.length - missing.length - 1] ?? [];
  const [first, ...below] = at.slice(parent.length);
  const nested = below.reduceRight<Json>(
    (inner, step) => ({ [step]: inner }),
    key === undefined ? [value] : { [key]: value },
  );
  const edited = first === undefined ? syntax.insert(text, at, key, value) : syntax.insert(text, parent, first, nested);

  const changed = (container: Json | undefined) =>
    key === undefined ? [value, ...itemsOf(container)] : { ...asObject(container), [key]: value };
  assertMeans(syntax, edited, withChange(root, at, changed), at);
  const blank = syntax.blankAt(text, parent);
  const made = missing.map((path) => ({ at: path }));
  return { text: edited, made: blank ? [{ at: parent, was: text.slice(blank.start, blank.end) }, ...made] : made };
}

export function removeEntry(syntax: Syntax, text: string, entry: SettingEntry): string {
  const root = parseSettings(syntax, text);
  const member = memberFor(root, entry);
  if (member === undefined) return text;
  const edited = syntax.cut(text, entry.at, member);
  const changed = (container: Json | undefined) =>
    typeof member === 'number'
      ? itemsOf(container).toSpliced(member, 1)
      : filterEntries(asObject(container), (key) => key !== member);
  assertMeans(syntax, edited, withChange(root, entry.at, changed), entry.at);
  return edited;
}

/** Puts back the containers that are empty again. `kept` are those that still hold something. */
export function unmakeContainers<T extends MadeContainer>(
  syntax: Syntax,
  original: string,
  made: readonly T[],
): { text: string; kept: T[] } {
  let text = original;
  const kept: T[] = [];
  for (const container of made.toSorted((a, b) => b.at.length - a.at.length)) {
    const { at, was } = container;
    const blank = syntax.blankAt(text, at);
    if (valueAt(parseSettings(syntax, text), at) === undefined) continue;
    if (!syntax.isEmpty(text, at)) kept.push(container);
    else if (was !== undefined) text = blank ? splice(text, blank.start, blank.end, was) : text;
    else if (at.length === 0) text = syntax.cutRoot(text);
    else text = removeEntry(syntax, text, { at: at.slice(0, -1), key: at.at(-1), value: null });
  }
  return { text, kept };
}

const itemsOf = (list: Json | undefined) => (Array.isArray(list) ? list : []);

function withChange(
  value: Json | undefined,
  [key, ...rest]: KeyPath,
  change: (container: Json | undefined) => Json,
): Json {
  return key === undefined
    ? change(value)
    : { ...asObject(value), [key]: withChange(own(asObject(value), key), rest, change) };
}

/** The last guard: text that would mean anything but the one change is never written. */
function assertMeans(syntax: Syntax, text: string, expected: Json, at: KeyPath): void {
  const result = syntax.parse(text);
  // An empty container may be written as nothing at all, and an item may go at either end of its list.
  const membersOf = (container: Json | undefined) =>
    Array.isArray(container) ? container : Object.entries(asObject(container));
  const normal = (root: Json | undefined) =>
    withChange(root, at, (container) =>
      membersOf(container)
        .map((member) => JSON.stringify(member))
        .sort(),
    );
  if ('fault' in result || !isSameJson(normal(result.value), normal(expected))) {
    throw new SettingsFault(`writes ${quote(at.join('.'))} in a way that plugport cannot edit safely`);
  }
}
