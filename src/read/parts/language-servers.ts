import { posix } from 'node:path';
import { LIMITS } from '../../base/limits.js';
import {
  asObject,
  asString,
  asStrings,
  isObject,
  type Json,
  type JsonObject,
  mapValues,
  own,
} from '../../base/text/json.js';
import { longValueIn } from '../../base/text/long-values.js';
import { parseLooseJson } from '../../base/text/parse-json.js';
import { Fit } from '../../base/text/shape.js';
import { readText } from '../../base/tree/file.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { LanguageServerFormat } from '../../model/contract/language-server-format.js';
import { ownFields } from '../../model/contract/own-files.js';
import type { Place } from '../../model/diagnostics/diagnostic.js';
import { type LanguageEntry, type LanguageServer, PROJECT } from '../../model/language-server.js';
import { placeholdersFor } from '../../model/placeholders.js';
import type { Part, Plugin } from '../../model/plugin.js';
import { adapterFor } from '../../model/registry.js';
import { DATA, joinPieces, type Piece, ROOT, type Template } from '../../model/template.js';
import { unreadFields } from './document.js';

/** A file or a manifest's field that holds language servers. */
export interface LanguageList {
  source: Part;
  entries: LanguageEntry[];
  /** The key that its entries stand under, if any. */
  wrapper?: string;
  /** Why nothing can be read from it, as a clause. */
  unreadable?: { cause: string; offset?: number };
}

export const languageFormatOf = (adapter: Adapter | undefined) => adapter?.dialect?.formats?.languageServer;

export const placeOfEntry = ({ source: { file, path }, at }: LanguageEntry): Place =>
  path === undefined ? { file } : { file, at };

const cache = new WeakMap<Plugin, LanguageList[]>();

/** A plugin's language servers, in the order of the adapters. A file that two clients read is listed for each. */
export function languageLists(plugin: Plugin, adapters: readonly Adapter[]): LanguageList[] {
  const lists =
    cache.get(plugin) ??
    plugin.parts.filter(({ kind }) => kind === 'lsp').map((source) => readList(plugin, source, adapters));
  cache.set(plugin, lists);
  return lists;
}

function readList(plugin: Plugin, source: Part, adapters: readonly Adapter[]): LanguageList {
  const finder = adapterFor(adapters, source.dialect) as Adapter;
  const documents = documentsOf(plugin, source, finder);
  if (!Array.isArray(documents)) return { source, entries: [], unreadable: documents };
  const writers = [finder, ...adapters].filter(languageFormatOf);
  const wrappers = writers.flatMap((writer) => {
    const { home } = languageFormatOf(writer) as LanguageServerFormat;
    return ('wrapper' in home && home.wrapper) || [];
  });
  const wrapperOf = (document: JsonObject) => wrappers.find((key) => isObject(document[key]));

  const entries = documents.flatMap((document) => {
    const wrapper = wrapperOf(document);
    const table = Object.entries(wrapper ? asObject(document[wrapper]) : document);
    return table
      .filter(([name]) => name !== '$schema')
      .flatMap(([name, value = null]) => {
        const hasLanguages = (each: Adapter) => (languageFormatOf(each)?.languages ?? '') in asObject(value);
        const writer = writers.find(hasLanguages) ?? writers[0];
        if (!writer) return [];
        const at = wrapper ? [wrapper, name] : [name];
        return readEntry({ kind: 'lsp', name, dialect: writer.id, source, at, faults: [] }, value, plugin, adapters);
      });
  });
  return { source, entries, wrapper: documents.map(wrapperOf).find(Boolean) };
}

function documentsOf(plugin: Plugin, { file, path, field = '' }: Part, finder: Adapter) {
  if (path === undefined) return [ownFields(plugin, finder)[field]].flat().filter(isObject);
  const shipped = plugin.files.get(file);
  const content = shipped ? readText(shipped, LIMITS.definitionBytes) : { fault: 'does not ship' };
  if ('fault' in content) return { cause: content.fault };
  const parsed = parseLooseJson(content.text);
  if ('fault' in parsed) return { cause: `is not valid JSON: ${parsed.fault.cause}`, offset: parsed.fault.offset };
  const long = longValueIn(parsed.value);
  if (long) return { cause: long.cause };
  return isObject(parsed.value) ? [parsed.value] : { cause: 'is not a JSON object' };
}

function readEntry(entry: LanguageEntry, value: Json, plugin: Plugin, adapters: readonly Adapter[]): LanguageEntry {
  const format = languageFormatOf(adapterFor(adapters, entry.dialect)) as LanguageServerFormat;
  const fields = format.shape(value, new Fit(undefined, entry.faults));
  if (!isObject(fields)) return entry;

  const text = new LanguageText(format, plugin, adapters);
  const script = format.script === undefined ? undefined : asString(fields[format.script]);
  const cwd = (format.takesCwd ? asString(fields.cwd) : undefined) ?? (script ? '.' : undefined);
  const start: LanguageServer['start'] = {
    name: entry.name,
    origin: placeOfEntry(entry),
    transport: 'stdio',
    // A shell expands its script's variables itself, so that no value is ever parsed as code.
    command: script ? ['bash'] : text.read(asString(fields.command) ?? ''),
    args: script ? [['-c'], [script]] : asStrings(fields.args).map((arg) => text.read(arg)),
    env: mapValues(asObject(fields.env), (each) => text.read(asString(each) ?? '')),
    cwd: cwd === undefined ? undefined : fromRoot(text.read(cwd)),
  };
  const known = ['command', 'args', 'env', 'transport', format.takesCwd ? 'cwd' : undefined, format.script];
  const options = Object.entries(format.options).filter(([, key]) => fields[key] !== undefined);
  const server: LanguageServer = {
    fields,
    start,
    defaults: text.defaults,
    languages: asObject(fields[format.languages]) as Record<string, string>,
    options: Object.fromEntries(options.map(([option, key]) => [option, fields[key]])),
    obstacle: format.obstacle?.(fields),
    ...unreadFields(fields, [...known, format.languages, ...Object.values(format.options)], format.otherKeys),
  };
  return { ...entry, server };
}

function fromRoot([first, ...rest]: Template): Template {
  const isRelative = typeof first === 'string' && !posix.isAbsolute(first);
  return isRelative
    ? joinPieces([ROOT, posix.join('/', first).replace(/^\/$/, ''), ...rest])
    : [first ?? ROOT, ...rest];
}

/** Reads the text of one server. Authors share files between clients, so every client's name for a folder counts. */
export class LanguageText {
  readonly defaults: Record<string, string> = Object.create(null);

  constructor(
    private readonly format: LanguageServerFormat,
    private readonly plugin: Plugin,
    private readonly adapters: readonly Adapter[],
  ) {}

  read(text: string): Template {
    const pieces = text.split(this.format.variables?.bare ? /(\$\{[^{}]*\}|\$[A-Za-z_]\w*)/ : /(\$\{[^{}]*\})/);
    return joinPieces(pieces.map((piece, index) => (index % 2 === 0 ? piece : this.#placeholder(piece))));
  }

  #placeholder(written: string): Piece {
    const { format, adapters, plugin } = this;
    const [, inner = written.slice(1), fallback] = /^\$\{(.*?)(?::-(.*))?\}$/s.exec(written) ?? [];
    const means = (folder: keyof LanguageServerFormat['folders']) =>
      [
        ...(folder === 'project' ? [] : placeholdersFor(folder, adapters)),
        ...adapters.flatMap((adapter) => languageFormatOf(adapter)?.folders[folder] ?? []),
      ].includes(`\${${inner}}`);
    if (means('root')) return ROOT;
    if (means('data')) return DATA;
    if (means('project')) return { input: PROJECT };

    const { prefix = '' } = format.variables ?? {};
    const name = inner.startsWith(prefix) ? inner.slice(prefix.length) : inner;
    if (!format.variables || !/^[A-Za-z_]\w*$/.test(name)) return own(format.spellings, written) ?? written;
    const unset = fallback ?? plugin.inputs.find((input) => input.name === name)?.default;
    if (unset !== undefined) this.defaults[name] ??= unset;
    return { input: name };
  }
}
