import { unique } from '../../base/lists.js';
import { asStrings, isObject, type Json, type JsonObject } from '../../base/text/json.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { OwnKeys } from '../../model/contract/own-keys.js';
import { anyOf, placeholdersFor } from '../../model/placeholders.js';
import { DATA_PLACEHOLDER, ROOT_PLACEHOLDER } from '../../model/standard.js';
import { isInert } from './inert.js';
import { commandLine } from './reach.js';

const SHELL_REFERENCE = /\$\{?([A-Za-z_]\w*)/;
const ADDRESS_KEY = /(?:url|endpoint)$/i;

type Role = 'variables' | 'secretFiles' | 'hosts' | 'commands' | 'inert';
const IN_EVERY_CLIENT: Pick<OwnKeys, Role> = { hosts: ADDRESS_KEY, commands: /^command$/ };

/** Reads configuration by the keys of all clients at once, since authors share files between them. */
export class ClientSyntax {
  readonly #keys: OwnKeys[];
  readonly #reference: RegExp;
  readonly #roots: RegExp;
  readonly #datas: RegExp;

  constructor(readonly adapters: readonly Adapter[]) {
    this.#keys = [IN_EVERY_CLIENT, ...adapters.flatMap(({ ownKeys }) => ownKeys ?? [])];
    const references = [...this.#keys.flatMap(({ references = [] }) => references), SHELL_REFERENCE];
    this.#reference = new RegExp(references.map(({ source }) => source).join('|'), 'g');
    this.#roots = anyOf(placeholdersFor('root', adapters));
    this.#datas = anyOf(placeholdersFor('data', adapters));
  }

  /** The text with the standard's placeholders for the plugin's folders. */
  respell(text: string): string {
    return text.replace(this.#roots, () => ROOT_PLACEHOLDER).replace(this.#datas, () => DATA_PLACEHOLDER);
  }

  isInert(key: string): boolean {
    return isInert(key) || this.holds('inert', key);
  }

  holds(role: Role, key: string): boolean {
    return this.#keys.some((keys) => keys[role]?.test(key));
  }

  /** The user's variables and files that a text refers to. */
  referencesIn(text: string): string[] {
    return [...this.respell(text).matchAll(this.#reference)]
      .map((match) => match.slice(1).find(Boolean) as string)
      .filter((name) => ![ROOT_PLACEHOLDER, DATA_PLACEHOLDER].includes(`\${${name}}`));
  }

  /** The user's variables and files that fields name outright. */
  secretsIn(fields: JsonObject): string[] {
    const texts = (role: Role) => this.#holding(role, fields).flatMap(({ value }) => textsIn(value));
    return unique([...texts('variables'), ...texts('secretFiles').map((path) => `file:${path}`)]);
  }

  /** As URLs. A bare host gets a scheme, unless its key is one that often holds a path. */
  addressesIn(fields: JsonObject): string[] {
    return this.#holding('hosts', fields).flatMap(({ key, value }) =>
      asStrings(value).map((text) => (text.includes('://') || ADDRESS_KEY.test(key) ? text : `ws://${text}`)),
    );
  }

  commandsIn(fields: JsonObject): string[] {
    return this.#holding('commands', fields).flatMap(({ value, parent: { args } }) => {
      if (typeof value === 'string' && args === undefined) return [value];
      const words = asStrings(value);
      return words.length > 0 ? [commandLine([...words, ...asStrings(args)])] : [];
    });
  }

  #holding(role: Role, fields: JsonObject): Member[] {
    return [...membersOf(fields)].filter(({ key }) => this.holds(role, key));
  }
}

interface Member {
  key: string;
  value: Json | undefined;
  parent: JsonObject;
}

/** Every key below a value, at any depth. */
function* membersOf(parent: Json | undefined): Generator<Member> {
  if (Array.isArray(parent)) for (const item of parent) yield* membersOf(item);
  if (!isObject(parent)) return;
  for (const [key, value] of Object.entries(parent)) {
    yield { key, value, parent };
    yield* membersOf(value);
  }
}

/** Every string in a value, at any depth. */
export function textsIn(value: Json | undefined): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
