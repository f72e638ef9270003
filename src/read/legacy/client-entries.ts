import { asObject, filterEntries, isObject, type Json, type JsonObject } from '../../base/text/json.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { OwnKeys } from '../../model/contract/own-keys.js';
import type { PartKind } from '../../model/plugin.js';

// Conversion and review both read by the keys of all clients at once, since authors share files between them.

function ownKeysOf(adapters: readonly Adapter[]): OwnKeys[] {
  return adapters.flatMap(({ ownKeys }) => ownKeys ?? []);
}

/** The manifest fields that declare parts, other than skills and servers, each with the kind of its parts. */
export function partFields(adapters: readonly Adapter[]): Record<string, PartKind> {
  const common = { commands: 'command', agents: 'agent', hooks: 'hook', rules: 'rule' };
  return Object.assign(common, ...ownKeysOf(adapters).map((keys) => keys.partFields));
}

/** A standard key of a server, then the clients' names for it. */
export function namesOf(key: keyof NonNullable<OwnKeys['synonyms']>, adapters: readonly Adapter[]): string[] {
  return [key, ...ownKeysOf(adapters).flatMap(({ synonyms }) => synonyms?.[key] ?? [])];
}

export function meansHttp(type: string, adapters: readonly Adapter[]): boolean {
  const ownWords = ownKeysOf(adapters).flatMap(({ httpTypes = [] }) => httpTypes);
  return /^(?:streamable[-_ ]?)?http$/i.test(type) || ownWords.includes(type.toLowerCase());
}

/** The keys that switch this server, each with whether it says off. */
export function switchesOf(entry: JsonObject, adapters: readonly Adapter[]): [key: string, isOff: boolean][] {
  return adapters
    .flatMap(({ layouts }) => layouts.flatMap(({ traits }) => Object.entries(traits.disabledFields ?? {})))
    .flatMap(([key, off]) => (typeof entry[key] === 'boolean' ? [[key, entry[key] === off]] : []));
}

/** A document's servers, with or without a wrapper: the first of `wrappers` that it has. */
export function serverTable(document: Json | undefined, wrappers: readonly string[]) {
  const fields = asObject(document);
  const wrapper = wrappers.find((key) => isObject(fields[key]));
  return wrapper === undefined
    ? { at: [], entries: filterEntries(fields, (key, value) => key !== '$schema' || isObject(value)) }
    : { at: [wrapper], entries: asObject(fields[wrapper]) };
}
