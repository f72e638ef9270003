import type { Adapter } from '../../model/adapter.js';
import { anyOf, placeholdersFor } from '../../model/placeholders.js';
import { overlayFolder } from '../../model/settings.js';
import { DATA_PLACEHOLDER, ROOT_PLACEHOLDER } from '../../model/standard.js';
import { hasTokenShape } from '../../text/credentials.js';
import type { Json, JsonObject } from '../../text/json.js';
import { asObject, asStrings, isObject } from '../../text/json.js';
import { parseLooseJson } from '../../text/parse-json.js';
import type { Files } from '../../tree/file.js';
import { textFile, textOf } from '../../tree/file.js';
import { insidePath } from '../../tree/tree.js';
import { inBundle } from '../paths.js';
import { hooksIn } from './hooks.js';
import { canonicalJson, contentMark, isInert } from './inert.js';
import type { Planned, PlannedExtension, PlannedHook, PlannedServer } from './model.js';
import { commandLine, reachOf } from './reach.js';
import type { Launch } from './servers.js';
import { launchOfEntry, plannedServer } from './servers.js';

const SERVER_FIELD = /^(mcp|lsp)[-_]?servers$/i;
const LONGEST_SHOWN_VALUE = 100;

/** Where a piece of configuration stands, and whom it is for. */
export interface Scope extends Omit<Planned, 'name'> {
  target: string;
  /** Starts the names of the extensions found here. */
  prefix?: string;
}

/**
 * Collects what is written in clients' own formats. Servers and hooks are recognised; any other field that is not
 * plainly descriptive is kept as an extension, so that what plugport cannot read still shows and needs a grant.
 */
export class ClientConfig {
  readonly servers: PlannedServer[] = [];
  readonly hooks: PlannedHook[] = [];
  readonly extensions: PlannedExtension[] = [];
  /** The files read here, which therefore need no other entry in the plan. */
  readonly read = new Set<string>();
  readonly #visited = new Set<string>();
  readonly #respell: (text: string) => string;

  constructor(
    private readonly files: Files,
    private readonly adapters: readonly Adapter[],
  ) {
    const [roots, datas] = [anyOf(placeholdersFor('root', adapters)), anyOf(placeholdersFor('data', adapters))];
    this.#respell = (text) => text.replace(roots, () => ROOT_PLACEHOLDER).replace(datas, () => DATA_PLACEHOLDER);
  }

  /** The fields of a manifest, a namespace or a frontmatter block. */
  addFields(fields: JsonObject, scope: Scope): void {
    for (const [key, value] of Object.entries(fields)) {
      const inner = { ...scope, at: [...(scope.at ?? []), key] };
      const kind = key === 'hooks' ? 'hook' : SERVER_FIELD.exec(key)?.[1]?.toLowerCase();
      if (kind === undefined) {
        if (!isInert(key)) this.#addExtension(key, value, inner);
        continue;
      }
      for (const item of [value].flat()) {
        if (isObject(item)) this.#addDocument(item, kind, inner);
        else if (!this.#follow(item, kind, scope.target)) this.#addExtension(key, item, inner);
      }
    }
  }

  /** One server in a client's own syntax, or the fields that a target adds to the shared `base`. */
  addServer(
    name: string,
    entry: JsonObject,
    scope: Scope,
    base?: Launch & { disabled?: boolean },
    isLsp = false,
  ): void {
    const { launch, disabled = base?.disabled, rest } = launchOfEntry(entry, this.#respell, base);
    const { file, at, target } = scope;
    this.servers.push(
      plannedServer({ name, file, at, target }, isLsp ? { ...launch, transport: 'lsp' } : launch, disabled),
    );
    this.#addRest(rest, scope, `servers.${name}.`);
  }

  /** A file that a client acts on. `kind` is what it holds, where that is known from how it was found. */
  addFile(file: string, target: string, kind = kindByName(file)): void {
    const content = this.files.get(file);
    if (!content || this.#visited.has(`${target} ${file}`)) return;
    this.#visited.add(`${target} ${file}`);
    const parsed = /\.jsonc?$/.test(file) || kind ? parseLooseJson(textOf(content) ?? '') : undefined;
    const value = parsed && 'value' in parsed && parsed.duplicates.length === 0 ? parsed.value : undefined;
    if (value === undefined) {
      this.extensions.push({
        name: inBundle(file),
        file,
        target,
        value: contentMark(content),
        commands: [],
        ...reachOf([]),
      });
      return;
    }
    this.read.add(file);
    if (!isObject(value)) this.#addExtension(inBundle(file), value, { file, target });
    else if (kind) this.#addDocument(value, kind, { file, target });
    else this.addFields(value, { file, target, prefix: `${inBundle(file)}#` });
  }

  #follow(path: Json | undefined, kind: string, target: string): boolean {
    const inside = typeof path === 'string' ? insidePath(path) : undefined;
    const found = inside ? [`${overlayFolder(target)}/${inside}`, inside].filter((file) => this.files.has(file)) : [];
    if (found[0]) this.addFile(found[0], target, kind);
    return found.length > 0;
  }

  #addDocument(document: JsonObject, kind: string, scope: Scope): void {
    const wrapper = Object.keys(document).find((key) => (kind === 'hook' ? key === 'hooks' : SERVER_FIELD.test(key)));
    const isWrapped = wrapper !== undefined && isObject(document[wrapper]);
    const entries = isWrapped ? asObject(document[wrapper]) : document;
    const isEntry = kind === 'hook' ? Array.isArray : isObject;
    const others = [
      ...Object.entries(isWrapped ? document : {}).filter(([key]) => key !== wrapper),
      ...Object.entries(entries).filter(([, entry]) => !isEntry(entry)),
    ];
    this.#addRest(Object.fromEntries(others), scope, `${inBundle(scope.file)}#`);

    if (kind === 'hook') {
      const format = this.adapters.find(({ id }) => id === scope.target)?.dialect?.formats?.hook;
      for (const { hook, rest } of hooksIn(document, scope, format)) {
        this.hooks.push(hook);
        this.#addRest(rest, { ...scope, at: hook.at }, `hooks.${hook.name}.`);
      }
      return;
    }
    for (const [name, entry] of Object.entries(entries)) {
      const at = [...(scope.at ?? []), ...(isWrapped ? [wrapper] : []), name];
      if (isObject(entry)) this.addServer(name, entry, { ...scope, at }, undefined, kind === 'lsp');
    }
  }

  #addRest(rest: JsonObject, scope: Scope, prefix: string): void {
    for (const [key, value] of Object.entries(rest)) {
      if (!isInert(key) || (isObject(value) && commandsWithin(value).length > 0))
        this.#addExtension(key, value, { ...scope, prefix });
    }
  }

  #addExtension(key: string, value: Json | undefined, { file, at, target, prefix = '' }: Scope): void {
    const json = canonicalJson(value ?? null);
    const isShown = json.length <= LONGEST_SHOWN_VALUE && !hasTokenShape(json);
    const commands = commandsWithin({ [key]: value });
    const urls = [...leaves({ [key]: value })].filter(([name]) => /(?:url|endpoint)$/i.test(name));
    this.extensions.push({
      name: prefix + key,
      file,
      at,
      target,
      value: isShown ? json : contentMark(textFile(json)),
      commands,
      ...reachOf(
        commands,
        urls.flatMap(([, url]) => asStrings(url)),
      ),
    });
  }
}

function kindByName(file: string): string | undefined {
  return /(?:^|[/._-])(mcp|lsp|hook)s?(?:[._-][^/]*)?\.json$/.exec(file)?.[1];
}

/** Every key below a value, with what it holds and the object that it is in. */
function* leaves(value: Json | undefined): Generator<[key: string, value: Json | undefined, parent: JsonObject]> {
  if (Array.isArray(value)) for (const item of value) yield* leaves(item);
  if (!isObject(value)) return;
  for (const [key, item] of Object.entries(value)) {
    yield [key, item, value];
    yield* leaves(item);
  }
}

function commandsWithin(value: JsonObject): string[] {
  return [...leaves(value)].flatMap(([key, command, { args }]) => {
    if (typeof command !== 'string' || !/^(?:command|bash|powershell|exec|\w+Helper)$/.test(key)) return [];
    return [args === undefined ? command : commandLine([command, ...asStrings(args)])];
  });
}
