import { existsSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { LIMITS } from '../base/limits.js';
import { asObject, asString, type JsonObject } from '../base/text/json.js';
import { parseLooseJson } from '../base/text/parse-json.js';
import { escapeRegExp, quote } from '../base/text/words.js';
import { DiskTree, pathWithin } from '../base/tree/disk.js';
import { exists, type FileTree, insidePath } from '../base/tree/tree.js';
import type { Adapter } from '../model/contract/adapter.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { Findings } from '../model/diagnostics/findings.js';
import { catalogPaths } from '../model/registry.js';
import { readJsonDocument } from './document.js';
import { OWN_FOLDERS } from './record.js';
import { outerIgnoreFiles } from './shipping/outer-ignores.js';
import { ShippingTree } from './shipping/shipping-tree.js';

export interface CatalogEntry {
  /** The client whose catalog lists it. */
  adapter: Adapter;
  catalog: string;
  catalogFile: string;
  name: string;
  /** Its folder in the source; none when it is fetched from elsewhere. */
  folder?: string;
  fields: JsonObject;
  /** Its place in the catalog's list. */
  index: number;
}

export interface SourceCatalog {
  /** The first catalog's. */
  name?: string;
  documents?: { adapter: Adapter; file: string; fields: JsonObject }[];
  entries: CatalogEntry[];
  /** Its entries are the source's plugins. */
  followed?: boolean;
  diagnostics: Diagnostic[];
}

/** The entries of every client's catalog at the root of a source. */
export function readCatalogs(tree: DiskTree, adapters: readonly Adapter[]): SourceCatalog {
  const merged: SourceCatalog = { entries: [], diagnostics: [] };
  const shipping = new ShippingTree(tree, adapters, { outerIgnores: outerIgnoreFiles(tree.root, tree.root) });
  const findings = new Findings(shipping);
  for (const adapter of adapters) {
    if (!adapter.catalog || adapter.aliasOf) continue;
    const file = adapter.catalog.readFrom.find((path) => exists(tree, path));
    const document =
      file &&
      readJsonDocument(
        { tree: shipping, findings },
        file,
        'Its entries are not read.',
        parseLooseJson,
        LIMITS.parsedFileBytes,
      );
    if (!file || document === undefined) continue;
    const { name, metadata, plugins } = asObject(document);
    merged.name ??= asString(name);
    merged.documents = [...(merged.documents ?? []), { adapter, file, fields: asObject(document) }];
    if (!Array.isArray(plugins)) {
      merged.diagnostics.push(diagnostic('catalog-invalid', `${file} has no "plugins" list.`, { file }));
      continue;
    }
    const listing = { adapter, catalog: asString(name) ?? '', catalogFile: file };
    const pluginRoot = asString(asObject(metadata).pluginRoot);
    for (const [index, fields] of plugins.map(asObject).entries()) {
      const entry = { ...listing, name: asString(fields.name) ?? '', fields, index };
      const declared = localSource(fields);
      const folder = declared === undefined ? undefined : locate(tree, withoutOwnFolder(declared), pluginRoot);
      if (declared === undefined || folder !== undefined) merged.entries.push({ ...entry, folder });
      else {
        const message = `Entry ${quote(entry.name)} points at ${quote(declared)}, which is no folder inside the source.`;
        findings.report('catalog-invalid', { file, at: ['plugins', index, 'source'] }, message);
      }
    }
  }
  return { ...merged, diagnostics: [...merged.diagnostics, ...findings.list()] };
}

/** An entry that points at a client's own folder is still that plugin's. */
export function withoutOwnFolder(source: string): string {
  return source.replace(new RegExp(`(?:(?<=^\\./)|^|(?<!^\\.)/)${escapeRegExp(OWN_FOLDERS)}/[^/]+/?$`), '');
}

export function localSource({ source }: JsonObject): string | undefined {
  if (typeof source === 'string') return /^[a-z+]+:\/\/|^git@/.test(source) ? undefined : source;
  const { source: kind, path } = asObject(source);
  return kind === 'local' || kind === 'path' ? (asString(path) ?? '') : undefined;
}

// Clients disagree on whether `pluginRoot` applies, so both readings are tried.
function locate(tree: FileTree, declared: string, pluginRoot = '.'): string | undefined {
  for (const candidate of [posix.join(pluginRoot, declared), declared]) {
    const entry = tree.entry(insidePath(declared.startsWith('/') ? declared : candidate) ?? '..');
    if (entry.kind === 'folder') return entry.realPath;
  }
  return undefined;
}

const LEVELS_UP = 3;

/** The entries that a catalog higher in the same repository has for a folder, which may be all the manifest it has. */
export function entriesFromAbove(root: string, adapters: readonly Adapter[]): CatalogEntry[] {
  const catalogs = catalogPaths(adapters);
  let folder = root;
  for (let level = 0; level < LEVELS_UP && !existsSync(join(folder, '.git')); level++) {
    folder = dirname(folder);
    if (!catalogs.some((path) => existsSync(join(folder, path)))) continue;
    const inside = pathWithin(folder, root);
    return readCatalogs(new DiskTree(folder), adapters).entries.filter((entry) => entry.folder === inside);
  }
  return [];
}
