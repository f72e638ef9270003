import { groupBy } from '../../base/lists.js';
import type { JsonObject } from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';
import { jsonFile, type PluginFile } from '../../base/tree/file.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { asWarning, type Diagnostic, diagnostic } from '../../model/diagnostics/diagnostic.js';
import type { Plugin } from '../../model/plugin.js';
import { OUTPUT_MARKER } from '../../model/settings.js';
import { assertDistinct, type LoadedPlugin, type LoadedSource } from '../../read/load.js';
import { remoteEntries } from '../../read/remote-entries.js';
import type { TargetBundle } from '../bundles.js';
import { catalogIdentities, unpinnedName, unreadCatalogs } from './catalog-identity.js';
import { checkIdentity, entryName } from './identity.js';
import { remoteListings, withOwnEntry, withOwnFields } from './own-catalog.js';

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

  const all = built.flatMap((loaded) =>
    loaded.bundles.map((target) => {
      const plugin = loaded.plugin as Plugin;
      const path = bundlePath(target.adapter.id, loaded.name);
      checkIdentity(loaded, target, catalogName(target.adapter));
      for (const [inside, file] of target.bundle.files) files.set(`${path}/${inside}`, file);
      return { ...loaded, target, entry: { name: entryName(plugin, target), path, manifest: plugin.manifest } };
    }),
  );
  const listings = groupBy(all, ({ target }) => target.adapter);
  // A catalog of one picked plugin is not the source's catalog.
  const isWhole = source.unpicked.length === 0;
  const elsewhere = remoteEntries(source.catalog).filter(
    ({ name }) => isWhole && !built.some((plugin) => plugin.name === name),
  );
  const hasAll = isWhole && built.length === source.plugins.length;
  for (const [adapter, listed] of listings) {
    assertDistinct(listed, ({ entry }) => entry.name, ` in ${adapter.label}`);
    const { catalog, aliasOf } = adapter;
    if (!catalog || [...listings.keys()].some(({ id }) => id === aliasOf)) continue;
    const name = catalogName(adapter);
    const entries = listed.map(({ entry }) => entry);
    const document = catalog.write({ ...identityOf(adapter), entries });
    const local = listed.map(({ target, legacy }, index) =>
      withOwnEntry((document.plugins as JsonObject[])[index] ?? {}, { ...target, legacy }, diagnostics),
    );
    const unlisted = elsewhere.filter(({ name }) => !entries.some((entry) => entry.name === name));
    const remote = remoteListings(adapter, unlisted, diagnostics);
    const own = source.catalog.documents?.find((each) => hasAll && each.adapter.catalog === catalog)?.fields;
    files.set(catalog.path, jsonFile(withOwnFields({ ...document, plugins: [...local, ...remote] }, own ?? {})));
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
