import { join, posix } from 'node:path';
import { displayPath } from '../base/text/display-path.js';
import { didYouMean, quote } from '../base/text/words.js';
import { DiskTree, pathWithin } from '../base/tree/disk.js';
import type { PluginFile } from '../base/tree/file.js';
import { childPath, type FileTree } from '../base/tree/tree.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { Findings } from '../model/diagnostics/findings.js';
import type { Plugin } from '../model/plugin.js';
import { type OpenSource, openSource, type SourceOptions, type SourceOrigin } from '../source/open.js';
import { type CatalogEntry, entriesFromAbove, type SourceCatalog } from './catalog.js';
import { discover, manifestFiles, type PluginRoot } from './discover.js';
import type { Reading } from './document.js';
import { hasManifest, peekObject } from './formats.js';
import { loadPlugin } from './load-plugin.js';
import { authoredTree } from './record.js';
import { misnamed, remoteEntries, sourceOfEntry, unfetched } from './remote-entries.js';
import { outerIgnoreFiles } from './shipping/outer-ignores.js';
import type { Surroundings } from './shipping/shipping-tree.js';
import { assertNotHalfChanged } from './work-folder.js';

export interface LoadedPlugin {
  name: string;
  /** Its folder, from the working folder; for an archive or a repository, from the root of that. */
  path: string;
  /** Its real, absolute folder. */
  root: string;
  /** Set when the source is in clients' own formats alone, and `plugin` is its conversion: those clients' ids. */
  legacy?: readonly string[];
  /** Missing when the plugin is rejected. */
  plugin?: Plugin;
  /** Set when servers are bundled in `plugin`: the plugin without that, and the author's files that went in. */
  unbundled?: { plugin: Plugin; sources: readonly PluginFile[] };
  findings: Findings;
  /** The catalog entries that point at it. */
  entries?: CatalogEntry[];
}

export interface LoadedSource<P = LoadedPlugin> {
  /** The source's real, absolute folder. */
  root: string;
  origin: SourceOrigin;
  plugins: P[];
  /** The source's other plugins, when one was picked. */
  unpicked: P[];
  catalog: SourceCatalog;
  /** What concerns the source rather than one plugin. */
  diagnostics: Diagnostic[];
}

export interface LoadOptions extends SourceOptions {
  /** The real, absolute folder that this run writes to, which never ships. */
  outputFolder?: string;
  /** Reject a plugin in a client's own format rather than convert it. */
  portableOnly?: boolean;
  /** The name of the remote entry that led to this source, which picks a plugin only if there are several. */
  listedAs?: string;
  /** Where servers cannot be bundled, `optional` reads the plugin as written. `refused` is for a run in place. */
  bundling?: 'optional' | 'refused';
  /** The clients that will get the plugin, where the run knows them. */
  targets?: readonly string[];
  /** Read the source's root, whatever plugins or catalogs it holds. */
  rootOnly?: boolean;
}

/** One plugin's folder in a source, not yet read. */
export interface Located extends Reading, PluginRoot, Pick<LoadedPlugin, 'path' | 'root'> {
  surroundings: Surroundings;
  /** The folder with plugport's own output, which `tree` hides. */
  disk: FileTree;
}

/** Opens a source, reads and checks its plugins, and keeps their files readable while `use` runs. */
export function withPlugins<T>(
  adapters: readonly Adapter[],
  options: LoadOptions,
  use: (source: LoadedSource) => T | Promise<T>,
): Promise<T> {
  return withSource(options, (opened) => {
    const remote = pickedRemoteEntry(adapters, opened, options);
    const picking = remote && { plugin: undefined, listedAs: options.plugin };
    const read = (located: Located) => loadPlugin(adapters, located, options);
    const load = async (source: OpenSource) =>
      use(await readSource(adapters, source, { ...options, ...picking }, read));
    return remote ? withSource(remote, load) : load(opened);
  });
}

/** The source to open instead, when the picked plugin is one that a catalog only points at. */
export function pickedRemoteEntry(
  adapters: readonly Adapter[],
  { folder, origin }: OpenSource,
  { plugin, all }: SourceOptions,
): SourceOptions | undefined {
  if (plugin === undefined) return undefined;
  const tree = new DiskTree(folder);
  const { roots, catalog } = discover(tree, adapters, all);
  const entry = remoteEntries(catalog).find(({ name }) => name === plugin);
  // A plugin's own catalog often lists it by its repository's URL.
  const isHere = ({ folder }: PluginRoot) =>
    manifestFiles(adapters).some((file) => peekObject(tree, childPath(folder, file)).name === plugin);
  return entry && !roots.some(isHere) ? sourceOfEntry(entry, origin) : undefined;
}

export async function withSource<T>(options: SourceOptions, use: (opened: OpenSource) => Promise<T>): Promise<T> {
  const opened = await openSource(options);
  try {
    return await use(opened);
  } finally {
    opened.close();
  }
}

const ROOT_ONLY: ReturnType<typeof discover> = {
  roots: [{ folder: '', entries: [] }],
  catalog: { entries: [], diagnostics: [] },
};

/** Finds a source's plugins, and has `read` read each. */
export async function readSource<P extends LoadedPlugin>(
  adapters: readonly Adapter[],
  { folder, origin, diagnostics }: OpenSource,
  options: LoadOptions,
  read: (located: Located) => P | Promise<P>,
): Promise<LoadedSource<P>> {
  const source = new DiskTree(folder);
  assertNotHalfChanged(source, folder);
  const shown = (path: string) =>
    origin.kind === 'folder' ? displayPath(join(folder, path)) : posix.join(origin.subfolder ?? '', path);
  const { roots, catalog } = options.rootOnly ? ROOT_ONLY : discover(source, adapters, options.all);
  const loaded: P[] = [];
  for (const root of roots) {
    const disk = root.folder === '' ? source : new DiskTree(join(source.root, root.folder));
    const surroundings = {
      outerIgnores: outerIgnoreFiles(disk.root, source.root),
      outputFolder: options.outputFolder && pathWithin(disk.root, options.outputFolder),
      source: { root: source.root, isArchive: origin.kind === 'archive' || origin.kind === 'url' },
    };

    const standsAlone = disk === source && root.entries.length === 0 && !hasManifest(disk, adapters);
    const entries = standsAlone && origin.kind === 'folder' ? entriesFromAbove(disk.root, adapters) : root.entries;
    const plugin = await read({
      folder: root.folder,
      entries,
      path: shown(root.folder),
      root: disk.root,
      tree: authoredTree(disk),
      disk,
      findings: new Findings(disk),
      surroundings,
    });
    loaded.push(Object.assign(plugin, { entries }));
  }
  const picked = options.plugin ?? (loaded.length === 1 ? undefined : options.listedAs);
  const plugins = picked === undefined ? loaded : pick(loaded, picked, remoteEntries(catalog));
  assertDistinct(plugins, ({ name }) => name);
  const faults = catalog.diagnostics.map(({ file = '', ...rest }) => ({ ...rest, path: shown(file) }));
  const elsewhere = picked === undefined ? unfetched(remoteEntries(catalog), plugins.length > 0) : [];
  return {
    root: source.root,
    origin,
    plugins,
    unpicked: loaded.filter((plugin) => !plugins.includes(plugin)),
    catalog: { ...catalog, diagnostics: faults },
    // A catalog that is not followed concerns only the commands that write one.
    diagnostics: [
      ...diagnostics,
      ...misnamed(plugins, options.listedAs),
      ...(catalog.followed ? [...faults, ...elsewhere] : []),
    ],
  };
}

function pick<P extends LoadedPlugin>(plugins: readonly P[], name: string, remote: readonly CatalogEntry[]): P[] {
  const picked = plugins.filter((plugin) => plugin.name === name);
  if (picked.length > 0) return picked;
  const isRemote = remote.some((entry) => entry.name === name);
  const names = [...new Set([...plugins, ...remote].map((plugin) => plugin.name))];
  throw new PlugportError('plugin-not-found', `The source holds no plugin named ${quote(name)}.`, {
    hint: isRemote
      ? 'Its catalog points elsewhere for it. Name that repository as the source.'
      : (didYouMean(name, names) ?? `It holds: ${names.join(', ')}.`),
  });
}

/** Refuses two plugins that would end up under one name. */
export function assertDistinct<T extends Pick<LoadedPlugin, 'path' | 'plugin'>>(
  plugins: readonly T[],
  nameOf: (plugin: T) => string,
  where = '',
): void {
  const paths = new Map<string, string>();
  for (const loaded of plugins.filter(({ plugin }) => plugin)) {
    const name = nameOf(loaded);
    const other = paths.get(name);
    if (other !== undefined) {
      throw new PlugportError('duplicate-plugin', `${other} and ${loaded.path} are both named ${quote(name)}${where}.`);
    }
    paths.set(name, loaded.path);
  }
}
