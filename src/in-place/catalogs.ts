import { groupBy } from '../base/lists.js';
import { asObject, type Json, type JsonObject } from '../base/text/json.js';
import { DiskTree } from '../base/tree/disk.js';
import { jsonFile } from '../base/tree/file.js';
import { exists, type FileTree, fileAt } from '../base/tree/tree.js';
import { entryName } from '../emit/marketplace/identity.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Catalog } from '../model/contract/catalog.js';
import type { Plugin } from '../model/plugin.js';
import { type CatalogEntry, localSource, withoutOwnFolder } from '../read/catalog.js';
import type { LoadedSource } from '../read/load.js';
import type { Wanted } from './changes.js';
import { editedJson, jsonObjectIn } from './edit-json.js';
import type { ClientFolder } from './plan.js';
import type { InPlaceRun } from './source.js';

/** A plugin as one client's catalog should list it. */
export interface CatalogListing {
  plugin: Plugin;
  /** The plugin's folder, from the source's root. */
  folder: string;
  placement: ClientFolder;
}

/** The catalogs at the root of a source. Only the source and version of our own entries ever change. */
export class RootCatalogs {
  readonly tree: FileTree;

  constructor(
    private readonly source: LoadedSource<unknown>,
    private readonly run: InPlaceRun,
  ) {
    this.tree = new DiskTree(source.root);
  }

  /** The catalog that a client reads: its own, or else one that it borrows. */
  fileOf(adapter: Adapter): string | undefined {
    const borrowed = this.run.clients.find((client) => client.adapter === adapter)?.format.borrowedCatalogs ?? [];
    return [...(adapter.catalog?.readFrom ?? []), ...borrowed].find((path) => exists(this.tree, path));
  }

  entryOf(adapter: Adapter, folder: string): CatalogEntry | undefined {
    return this.#entries(adapter).find((entry) => entry.folder === folder);
  }

  /** The name that the client's users install the plugin by. */
  nameOf({ plugin, folder, placement }: CatalogListing): string {
    return this.entryOf(placement.adapter, folder)?.name ?? entryName(plugin, placement);
  }

  canRedirect(adapter: Adapter, folder: string, plugin: Plugin): boolean {
    if (!adapter.catalog?.readFrom.length || this.#isLinkedWithAnother(adapter)) return false;
    return !this.fileOf(adapter) || this.entryOf(adapter, folder) !== undefined || this.#isNewcomer(adapter, plugin);
  }

  /** Every catalog that has to change, or to be written, for the listings. */
  updated(listings: readonly CatalogListing[], identityOf: (adapter: Adapter) => Omit<Catalog, 'entries'>): Wanted {
    const wanted: Wanted = new Map();
    for (const [adapter, listed] of groupBy(listings, ({ placement }) => placement.adapter)) {
      const { catalog } = adapter;
      if (!catalog?.readFrom.length) continue;
      const file = this.fileOf(adapter);
      const fresh = (chosen: readonly CatalogListing[]) =>
        catalog.write({ ...identityOf(adapter), entries: chosen.map(newEntry) });
      if (!file) {
        wanted.set(catalog.path, jsonFile(fresh(listed)));
        continue;
      }

      const document = jsonObjectIn(fileAt(this.tree, file));
      if (!Array.isArray(document.plugins)) continue;
      const newcomers = listed.filter(
        ({ folder, plugin }) => !this.entryOf(adapter, folder) && this.#isNewcomer(adapter, plugin),
      );
      const plugins = [...document.plugins];
      for (const listing of listed) {
        const entry = this.entryOf(adapter, listing.folder);
        if (entry) plugins[entry.index] = updatedEntry(entry.fields, listing);
      }
      const edited = editedJson(fileAt(this.tree, file), {
        ...document,
        plugins: [...plugins, ...(fresh(newcomers).plugins as Json[])],
      });
      if (catalog.readFrom.includes(file)) wanted.set(file, edited);
      // The client has read the borrowed catalog so far, so its own starts as a copy of that.
      else if (this.#outgrowsBorrowed(listed, listings, file)) wanted.set(catalog.path, edited);
    }
    return wanted;
  }

  #entries(adapter: Adapter): CatalogEntry[] {
    const file = this.fileOf(adapter);
    return this.source.catalog.entries.filter(({ catalogFile }) => catalogFile === file);
  }

  /** A plugin that a client's users have, and that its catalog does not list, was left off on purpose. */
  #isNewcomer(adapter: Adapter, { settings, manifest }: Plugin): boolean {
    return !settings.published?.[adapter.id] && !this.#entries(adapter).some(({ name }) => name === manifest.name);
  }

  #isLinkedWithAnother(adapter: Adapter): boolean {
    const realPathOf = ({ catalog }: Adapter) =>
      catalog?.readFrom.map((path) => this.tree.entry(path)).find((entry) => entry.kind === 'file')?.realPath;
    const own = realPathOf(adapter);
    return (
      own !== undefined &&
      this.run.adapters.some((other) => other !== adapter && !other.aliasOf && realPathOf(other) === own)
    );
  }

  #outgrowsBorrowed(listed: readonly CatalogListing[], all: readonly CatalogListing[], file: string): boolean {
    const ofLender = all.filter(({ placement }) => placement.adapter.catalog?.readFrom.includes(file));
    return [...listed, ...ofLender].some(({ placement }) => placement.folder !== '');
  }
}

function newEntry({ plugin, folder, placement }: CatalogListing): Catalog['entries'][number] {
  const path = [folder, placement.folder].filter(Boolean).join('/');
  return { name: entryName(plugin, placement), path, manifest: plugin.manifest };
}

function updatedEntry(fields: JsonObject, { placement }: CatalogListing): JsonObject {
  const root = withoutOwnFolder(localSource(fields) ?? '');
  const path = placement.folder === '' ? root || './' : `${root.replace(/\/$/, '') || '.'}/${placement.folder}`;
  const source = typeof fields.source === 'string' ? path : { ...asObject(fields.source), path };
  return { ...fields, source, version: 'version' in fields ? (placement.bundle.version ?? fields.version) : undefined };
}
