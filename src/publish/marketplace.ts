import { basename } from 'node:path';
import { type Diagnostic, diagnostic } from '../diagnostics/diagnostic.js';
import type { Adapter } from '../model/adapter.js';
import type { Catalog } from '../model/catalog.js';
import type { Plugin } from '../model/plugin.js';
import { OUTPUT_MARKER } from '../model/settings.js';
import { assertDistinct, type LoadedPlugin, type LoadedSource } from '../source/load.js';
import { quote, slug } from '../text/words.js';
import { jsonFile, type PluginFile } from '../tree/file.js';
import type { TargetBundle } from './bundles.js';
import { checkIdentity, entryName } from './identity.js';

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
  const plugins = built.flatMap(({ plugin }) => plugin ?? []);
  const identityOf = catalogIdentities(source, plugins, chosenName);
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
  for (const [adapter, listed] of listings) {
    assertDistinct(listed, ({ entry }) => entry.name, ` in ${adapter.label}`);
    const { catalog, aliasOf } = adapter;
    if (!catalog || [...listings.keys()].some(({ id }) => id === aliasOf)) continue;
    const name = catalogName(adapter);
    files.set(
      catalog.path,
      jsonFile(catalog.write({ ...identityOf(adapter), entries: listed.map(({ entry }) => entry) })),
    );
    if (catalog.reservedNames?.test(name)) {
      diagnostics.push(
        diagnostic('catalog-name-reserved', `${adapter.label} reserves the catalog name ${quote(name)}.`, {
          target: adapter.id,
        }),
      );
    }
  }
  return { files, catalogName, diagnostics };
}

/** Each client's catalog has the chosen name, else the one that it is published under, else the common one. */
export function catalogIdentities(source: LoadedSource, plugins: readonly Plugin[], chosenName?: string) {
  const identity = catalogIdentity(source, plugins);
  const names = new Map<string, string>();
  for (const { settings } of plugins.toReversed()) {
    for (const [id, { catalog }] of Object.entries(settings.published ?? {})) if (catalog) names.set(id, catalog);
  }
  return ({ id, aliasOf = id }: Adapter): Omit<Catalog, 'entries'> => ({
    ...identity,
    name: chosenName === undefined ? (names.get(aliasOf) ?? identity.name) : legalCatalogName(chosenName),
  });
}

function legalCatalogName(name: string): string {
  return /^[a-z0-9][a-z0-9_-]*$/.test(name) ? name : slug(name, 'plugins');
}

function catalogIdentity({ catalog, root }: LoadedSource, plugins: readonly Plugin[]): Omit<Catalog, 'entries'> {
  const setting = plugins.map(({ settings }) => settings.catalog).find(Boolean);
  const chosen = typeof setting === 'string' ? { name: setting } : setting;
  const only = plugins.length === 1 ? plugins[0]?.manifest : undefined;
  const name = legalCatalogName(chosen?.name ?? catalog.name ?? only?.name ?? basename(root));
  const author = plugins.map(({ manifest }) => manifest.author?.name).find(Boolean);
  return {
    name,
    owner: chosen?.owner || catalog.owner || author || name,
    description: chosen?.description ?? catalog.description ?? only?.description,
  };
}
