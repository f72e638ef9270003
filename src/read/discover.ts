import { LIMITS } from '../base/limits.js';
import { groupBy } from '../base/lists.js';
import type { DiskTree } from '../base/tree/disk.js';
import { childPath, exists, type FileTree } from '../base/tree/tree.js';
import type { Adapter } from '../model/contract/adapter.js';
import { manifestPaths } from '../model/registry.js';
import { MANIFEST_FILE } from '../model/standard.js';
import { type CatalogEntry, readCatalogs } from './catalog.js';
import { GitIgnores } from './shipping/ignore-rules.js';
import { isOutputFolder } from './shipping/shipping-tree.js';

export interface PluginRoot {
  /** From the source's root. */
  folder: string;
  /** The catalog entries that point at it. */
  entries: CatalogEntry[];
}

const NOT_SEARCHED = /^(?:node_modules|\.(?:git|hg|svn|jj|venv))$/;

export function manifestFiles(adapters: readonly Adapter[]): string[] {
  return [MANIFEST_FILE, ...manifestPaths(adapters)];
}

/** A manifest at the root means one plugin; else the catalogs' local entries; else a search. `all` forces the search. */
export function discover(tree: DiskTree, adapters: readonly Adapter[], all = false) {
  const manifests = manifestFiles(adapters);
  const isPlugin = (folder: string) => manifests.some((file) => exists(tree, childPath(folder, file)));
  const catalog = readCatalogs(tree, adapters);
  const listed = groupBy(catalog.entries, ({ folder }) => folder);
  const rootAt = (folder: string): PluginRoot => ({ folder, entries: listed.get(folder) ?? [] });

  if (!all && isPlugin('')) return { roots: [rootAt('')], catalog };
  if (!all && (catalog.entries.length > 0 || catalog.diagnostics.length > 0)) {
    const folders = [...listed.keys()].filter((folder) => folder !== undefined);
    // Entries that share a folder with no manifest are each a plugin of their own.
    const pluginsAt = (folder: string): PluginRoot[] =>
      isPlugin(folder)
        ? [rootAt(folder)]
        : [...groupBy(listed.get(folder) ?? [], ({ name }) => name).values()].map((entries) => ({ folder, entries }));
    return { roots: folders.flatMap(pluginsAt), catalog: { ...catalog, followed: true } };
  }
  const found = [...search(tree, '', GitIgnores.above([]), (folder) => isPlugin(folder) || listed.has(folder))];
  return { roots: (isPlugin('') || found.length === 0 ? ['', ...found] : found).map(rootAt), catalog };
}

function* search(
  tree: FileTree,
  folder: string,
  outer: GitIgnores,
  isPlugin: (folder: string) => boolean,
): Generator<string> {
  if (folder.split('/').length > LIMITS.folderDepth) return;
  const ignores = outer.entering(tree, folder);
  for (const name of tree.list(folder)) {
    const path = childPath(folder, name);
    const entry = tree.entry(path);
    // Links are not followed: the search reaches their targets anyway.
    if (entry.kind !== 'folder' || entry.realPath !== path) continue;
    if (NOT_SEARCHED.test(name) || ignores.ignores(`${path}/`) || isOutputFolder(tree, path)) continue;
    if (isManifestFolder(name, path)) continue;
    if (isPlugin(path)) yield path;
    else yield* search(tree, path, ignores, isPlugin);
  }
}

// Such a folder holds a `plugin.json` that belongs to the folder above it.
function isManifestFolder(name: string, path: string): boolean {
  return /^\.(?:.+-)?plugin$/.test(name) || /(?:^|\/)\.[^/]+\/plugin$/.test(path);
}
