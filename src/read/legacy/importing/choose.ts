import { statSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, type JsonObject } from '../../../base/text/json.js';
import { looseValue } from '../../../base/text/parse-json.js';
import { quote } from '../../../base/text/words.js';
import { DiskTree } from '../../../base/tree/disk.js';
import { textOf } from '../../../base/tree/file.js';
import { exists, type FileTree, fileAt } from '../../../base/tree/tree.js';
import type { Adapter } from '../../../model/contract/adapter.js';
import { PlugportError } from '../../../model/diagnostics/error.js';
import { SERVERS_FILE } from '../../../model/standard.js';
import type { OpenSource } from '../../../source/open.js';
import { discover } from '../../discover.js';
import { hasManifest } from '../../formats.js';
import { hasParts } from '../../load-plugin.js';
import { outerIgnoreFiles } from '../../shipping/outer-ignores.js';
import { ShippingTree } from '../../shipping/shipping-tree.js';
import type { OwnedFormat } from './described.js';
import type { ProjectClient } from './gathering.js';
import { registryFormat } from './registry.js';
import { isServerEntry, serversIn } from './server-list.js';

export const PROJECT = 'project';
const SERVER_LIST = 'servers';
const PLUGIN_LISTS = [SERVERS_FILE, `.${SERVERS_FILE}`];

/** What the adapters know of sources that are no plugin. */
export interface ImportFormats {
  projects: ProjectClient[];
  described: OwnedFormat[];
}

/** One way to read a source that is no plugin. */
export interface ImportChoice {
  /** As `--from` has it. */
  name: string;
  /** The documents to read. A project's are found later. */
  files: string[];
  described?: OwnedFormat;
}

export async function importFormats(adapters: readonly Adapter[]): Promise<ImportFormats> {
  const projects = adapters.flatMap(
    (adapter) => adapter.project?.().then(({ project }) => ({ adapter, layout: project })) ?? [],
  );
  const owned = adapters.flatMap(
    (adapter) => adapter.serverFormat?.().then(({ serverFormat }) => ({ adapter, format: serverFormat })) ?? [],
  );
  return {
    projects: await Promise.all(projects),
    described: [...(await Promise.all(owned)), { format: registryFormat }],
  };
}

export function importNames({ described }: ImportFormats): string[] {
  return [SERVER_LIST, ...described.flatMap(({ format }) => format.names), PROJECT];
}

/** A source that is one JSON file on this machine. */
export function loneFile(source = '.'): string | undefined {
  if (!/\.jsonc?$/i.test(source) || /^[\w+]{2,}:/.test(source)) return undefined;
  const found = statSync(source, { throwIfNoEntry: false });
  if (!found) throw new PlugportError('source-not-found', `${source} does not exist.`, { path: source });
  return found.isFile() ? source : undefined;
}

/** How to read a source that is no plugin. With none, it is read as plugins are. */
export function chooseImport(
  adapters: readonly Adapter[],
  formats: ImportFormats,
  { folder, origin }: OpenSource,
  { from, file, all }: { from?: string; file?: string; all?: boolean },
): ImportChoice | undefined {
  const disk = new DiskTree(folder);
  const tree = file ? disk : new ShippingTree(disk, adapters, { outerIgnores: outerIgnoreFiles(disk.root, disk.root) });
  const isImport = from === undefined || importNames(formats).includes(from);
  if (!file && (!isImport || from === PROJECT)) return isImport ? { name: PROJECT, files: [] } : undefined;
  const choices = choicesFor(tree, formats, file);
  if (file || from) {
    const wanted = choices.find(({ name, described }) => !from || (described?.format.names ?? [name]).includes(from));
    if (wanted) return wanted;
    const what = from ? `in the format ${quote(from)}` : 'that lists or describes a server';
    throw new PlugportError('usage', `${file ?? 'The source'} ${file ? 'is' : 'holds'} no file ${what}.`, {
      hint: 'For a plugin, or with --from project for a project, name its folder.',
    });
  }

  const packed = choices.find(({ described }) => described?.format.archive?.ending.test(origin.location));
  if (packed || choices.length === 0) return packed;
  const { roots, catalog } = discover(disk, adapters, all);
  const isPlugin = roots.some((root) => hasManifest(new DiskTree(join(folder, root.folder)), adapters));
  if (isPlugin || catalog.followed || hasParts({ tree, entries: [] })) return undefined;
  // A list where a plugin has one may start any of the folder's files, so the whole folder is converted.
  const [first] = choices;
  return !first?.described?.format.archive && PLUGIN_LISTS.some((path) => exists(tree, path)) ? undefined : first;
}

/** The files in which a project's clients keep nothing but servers. */
function listPaths({ projects }: ImportFormats): string[] {
  return projects
    .flatMap(({ layout }) => layout.configs ?? [])
    .flatMap(({ path, holds }) => (holds.join() === 'servers' ? [path] : []));
}

/** The ways to read a folder or one of its files, the fullest first. */
function choicesFor(tree: FileTree, formats: ImportFormats, file?: string): ImportChoice[] {
  const read = (path: string) => looseValue(textOf(fileAt(tree, path)) ?? '');
  const peek = (path: string) => asObject(read(path));
  const isBroken = (path: string) => fileAt(tree, path) && read(path) === undefined;
  const holdsServers = (document: JsonObject) => Object.values(serversIn(document).entries).some(isServerEntry);
  const described = formats.described.flatMap((owned) => {
    const path = file ?? owned.format.file;
    return owned.format.recognizes(peek(path))
      ? [{ name: owned.format.names[0], files: [path], described: owned }]
      : [];
  });
  const named = tree.list('').filter((name) => /(?:mcp|config).*\.jsonc?$/i.test(name) && !name.includes('.local.'));
  const usual = listPaths(formats);
  const candidates = file ? [file] : [...new Set([...usual, ...named])];
  // A list with a syntax fault is still the one that its author means, and its reader names the fault.
  const lists = candidates.filter(
    (path) => holdsServers(peek(path)) || ((file || usual.includes(path)) && isBroken(path)),
  );
  return [...described, ...(lists.length > 0 ? [{ name: SERVER_LIST, files: lists }] : [])];
}
