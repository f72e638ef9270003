import type { Json } from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';
import { jsonFile, type PluginFile } from '../../base/tree/file.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { Catalog } from '../../model/contract/catalog.js';
import { asWarning, type Diagnostic, diagnostic } from '../../model/diagnostics/diagnostic.js';
import type { Plugin } from '../../model/plugin.js';
import { OUTPUT_MARKER } from '../../model/settings.js';
import { assertDistinct, type LoadedPlugin, type LoadedSource } from '../../read/load.js';
import { remoteEntries } from '../../read/remote-entries.js';
import type { TargetBundle } from '../bundles.js';
import { catalogIdentities, unpinnedName, unreadCatalogs } from './catalog-identity.js';
import { checkIdentity, entryName } from './identity.js';
import { remoteListings } from './remote-listings.js';

export interface BuiltPlugin extends LoadedPlugin {
  bundles: TargetBundle[];
}

/** The whole output folder: every bundle, and the catalogs that point at them. */
export interface Marketplace {
  files: Map<string, PluginFile>;
  /** The name of the catalog that each target's users add. */
  catalogName(adapter: Adapter): string;
  diagnostics: Diagnostic[];
}

export function bundlePath(target: string, plugin: string): string {
  return `${target}/${plugin}`;
}

export function assembleMarketplace(
  source: LoadedSource,
  built: readonly BuiltPlugin[],
  chosenName?: string,
): Marketplace {
  const identityOf = catalogIdentities({ ...source, plugins: [...built] }, chosenName);
  const catalogName = (adapter: Adapter) => identityOf(adapter).name;
  const files = new Map<string, PluginFile>([
    [OUTPUT_MARKER, jsonFile({ formatVersion: 1, writtenBy: 'plugport build' })],
  ]);
  const diagnostics: Diagnostic[] = [];

  const listings = new Map<Adapter, (BuiltPlugin & { entry: Catalog['entries'][number] })[]>();
  for (const loaded of built) {
    for (const { adapter, bundle } of loaded.bundles) {
      const path = bundlePath(adapter.id, loaded.name);
      checkIdentity(loaded, { adapter, bundle }, catalogName(adapter));
      const plugin = loaded.plugin as Plugin;
      for (const [inside, file] of bundle.files) files.set(`${path}/${inside}`, file);
      if (!listings.has(adapter)) listings.set(adapter, []);
      listings
        .get(adapter)
        ?.push({ ...loaded, entry: { name: entryName(plugin, { adapter, bundle }), path, manifest: plugin.manifest } });
    }
  }
  // A catalog of one picked plugin is not the source's catalog.
  const elsewhere =
    source.unpicked.length > 0
      ? []
      : remoteEntries(source.catalog).filter(({ name }) => !built.some((plugin) => plugin.name === name));
  for (const [adapter, listed] of listings) {
    assertDistinct(listed, ({ entry }) => entry.name, ` in ${adapter.label}`);
    const { catalog, aliasOf } = adapter;
    if (!catalog || [...listings.keys()].some(({ id }) => id === aliasOf)) continue;
    const name = catalogName(adapter);
    const entries = listed.map(({ entry }) => entry);
    const document = catalog.write({ ...identityOf(adapter), entries });
    const remote = remoteListings(
      adapter,
      elsewhere.filter(({ name }) => !entries.some((entry) => entry.name === name)),
    );
    files.set(catalog.path, jsonFile({ ...document, plugins: [...(document.plugins as Json[]), ...remote.listings] }));
    diagnostics.push(...remote.diagnostics);
    if (catalog.reservedNames?.test(name)) {
      diagnostics.push(
        diagnostic('catalog-name-reserved', `${adapter.label} reserves the catalog name ${quote(name)}.`, {
          target: adapter.id,
        }),
      );
    }
  }
  const withCatalog = [...listings.keys()].filter(({ catalog }) => catalog);
  if (withCatalog.length > 0) diagnostics.push(...unreadCatalogs(source).map(asWarning));
  diagnostics.push(...unpinnedName(source, withCatalog.map(identityOf)));
  return { files, catalogName, diagnostics };
}
