import { LIMITS } from '../../base/limits.js';
import { hasTokenShape } from '../../base/text/credentials.js';
import { filterEntries, isObject, type Json, type JsonObject } from '../../base/text/json.js';
import { longValueIn } from '../../base/text/long-values.js';
import { parseLooseJson } from '../../base/text/parse-json.js';
import { type Files, textFile, textOf } from '../../base/tree/file.js';
import { insidePath } from '../../base/tree/tree.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { overlayFolder } from '../../model/settings.js';
import { serverTable } from '../../read/legacy/client-entries.js';
import { eventTable } from '../../read/parts/read-hooks.js';
import { inBundle } from '../paths.js';
import { ClientSyntax, textsIn } from './client-syntax.js';
import { hooksIn } from './hooks.js';
import { canonicalJson, contentMark } from './inert.js';
import { destination, type InputMention } from './inputs.js';
import type { Planned, PlannedExtension, PlannedHook, PlannedServer } from './model.js';
import { reachOf } from './reach.js';
import { launchOfEntry, type PlannedStart, plannedServer } from './servers.js';

const SERVER_FIELD = /^(mcp|lsp)[-_]?servers$/i;
const LONGEST_SHOWN_VALUE = 100;

/** Where a piece of configuration stands, and whom it is for. */
export interface ConfigPlace extends Omit<Planned, 'name'> {
  target: string;
  /** Starts the names of the extensions found here. */
  prefix?: string;
  /** The server that they are settings of. */
  server?: PlannedServer;
}

/**
 * Collects what is written in clients' own formats. Servers and hooks are recognised; any other field that is not
 * plainly descriptive is kept as an extension, so that what plugport cannot read still shows and needs a grant.
 */
export class ClientConfig {
  readonly servers: PlannedServer[] = [];
  readonly hooks: PlannedHook[] = [];
  readonly extensions: PlannedExtension[] = [];
  /** What the extensions take from the user. */
  readonly mentions: InputMention[] = [];
  readonly syntax: ClientSyntax;
  /** The files read here, which therefore need no other entry in the plan. */
  readonly read = new Set<string>();
  readonly #visited = new Set<string>();

  constructor(
    private readonly files: Files,
    adapters: readonly Adapter[],
  ) {
    this.syntax = new ClientSyntax(adapters);
  }

  /** The fields of a manifest, a namespace or a frontmatter block. */
  addFields(fields: JsonObject, scope: ConfigPlace): void {
    for (const [key, value] of Object.entries(fields)) {
      const inner = { ...scope, at: [...(scope.at ?? []), key] };
      const kind = key === 'hooks' ? 'hook' : SERVER_FIELD.exec(key)?.[1]?.toLowerCase();
      if (kind === undefined) {
        if (!this.syntax.isInert(key)) this.#addExtension(key, value, inner);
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
    scope: ConfigPlace,
    base?: PlannedStart & { disabled?: boolean },
    isLsp = false,
  ): void {
    const { launch, disabled = base?.disabled, rest } = launchOfEntry(entry, this.syntax, base);
    const { file, at, target } = scope;
    const server = plannedServer(
      { name, file, at, target },
      isLsp ? { ...launch, transport: 'lsp' } : launch,
      disabled,
    );
    this.servers.push(server);
    this.#addRest(rest, { ...scope, server }, `servers.${name}.`);
  }

  /** A file that a client acts on. `kind` is what it holds, where that is known from how it was found. */
  addFile(file: string, target: string, kind = kindByName(file)): void {
    const content = this.files.get(file);
    if (!content || this.#visited.has(`${target} ${file}`)) return;
    this.#visited.add(`${target} ${file}`);
    const parsed =
      /\.jsonc?$/.test(file) || kind ? parseLooseJson(textOf(content, LIMITS.definitionBytes) ?? '') : undefined;
    const value = parsed && 'value' in parsed && parsed.duplicates.length === 0 ? parsed.value : undefined;
    if (value === undefined || longValueIn(value)) {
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

  #addDocument(document: JsonObject, kind: string, scope: ConfigPlace): void {
    const wrappers = Object.keys(document).filter((key) => SERVER_FIELD.test(key));
    const table = kind === 'hook' ? eventTable(document) : serverTable(document, wrappers);
    const isEntry = kind === 'hook' ? Array.isArray : isObject;
    const beside = filterEntries(document, (key) => table.at.length > 0 && !table.at.includes(key));
    const malformed = filterEntries(table.entries, (_, entry) => !isEntry(entry));
    this.#addRest({ ...beside, ...malformed }, scope, `${inBundle(scope.file)}#`);

    if (kind === 'hook') {
      for (const { hook, rest } of hooksIn(document, scope, this.syntax)) {
        this.hooks.push(hook);
        this.#addRest(rest, { ...scope, at: hook.at }, `hooks.${hook.name}.`);
      }
      return;
    }
    for (const [name, entry] of Object.entries(table.entries)) {
      const at = [...(scope.at ?? []), ...table.at, name];
      if (isObject(entry)) this.addServer(name, entry, { ...scope, at }, undefined, kind === 'lsp');
    }
  }

  #addRest(rest: JsonObject, scope: ConfigPlace, prefix: string): void {
    for (const [key, value] of Object.entries(rest)) {
      if (!this.syntax.isInert(key) || (isObject(value) && this.syntax.commandsIn(value).length > 0))
        this.#addExtension(key, value, { ...scope, prefix });
    }
  }

  #addExtension(key: string, value: Json | undefined, { file, at, target, prefix = '', server }: ConfigPlace): void {
    const json = canonicalJson(value ?? null);
    const isShown = json.length <= LONGEST_SHOWN_VALUE && !hasTokenShape(json);
    const { syntax } = this;
    const field = { [key]: value };
    const commands = syntax.commandsIn(field);
    // Clients fill in placeholders throughout a server's entry.
    const filled = server ? textsIn(value).flatMap((text) => syntax.referencesIn(text)) : [];
    for (const name of [...syntax.secretsIn(field), ...filled])
      this.mentions.push({ name, file, at, sentTo: server && destination(server, `setting ${key}`) });
    this.extensions.push({
      name: prefix + key,
      file,
      at,
      target,
      value: isShown ? json : contentMark(textFile(json)),
      commands,
      ...reachOf(commands, syntax.addressesIn(field)),
    });
  }
}

function kindByName(file: string): string | undefined {
  return /(?:^|[/._-])(mcp|lsp|hook)s?(?:[._-][^/]*)?\.json$/.exec(file)?.[1];
}
