import { validateSettings } from '../../schemas/validators.js';
import type { Place } from '../diagnostics/diagnostic.js';
import type { Adapter } from '../model/adapter.js';
import type { LedgerEntry } from '../model/ledger.js';
import { cosmeticLoss } from '../model/ledger.js';
import type { Settings } from '../model/settings.js';
import { NAMESPACE } from '../model/settings.js';
import type { Manifest } from '../model/standard.js';
import { MANIFEST_FILE, MANIFEST_SCHEMA } from '../model/standard.js';
import type { Reading } from '../read/document.js';
import { readJsonDocument } from '../read/document.js';
import { hasPortableManifest, legacyManifests } from '../read/formats.js';
import { readManifest } from '../read/manifest.js';
import type { Surroundings } from '../read/portable.js';
import { componentFoldersOf, reportUnshipped } from '../read/portable.js';
import { readSettings } from '../read/settings.js';
import type { Selection } from '../read/shipping.js';
import { selectFiles } from '../read/shipping.js';
import type { CatalogEntry } from '../source/catalog.js';
import type { JsonObject } from '../text/json.js';
import { asObject, asStrings, filterEntries, isObject, isSameJson, unlessEmpty } from '../text/json.js';
import type { Files, PluginFile } from '../tree/file.js';
import { jsonFile } from '../tree/file.js';
import type { FileTree } from '../tree/tree.js';
import { fileAt, insidePath } from '../tree/tree.js';
import type { Purpose } from './conversion.js';
import { Conversion } from './conversion.js';
import { convertMetadata, keepOwnFields } from './manifest.js';
import type { Claim } from './parts.js';
import { claimParts, placeParts, shortenOwnLists } from './parts.js';
import { convertServers } from './servers.js';
import { convertSkills } from './skills.js';
import type { LegacyClient, View } from './views.js';
import { borrowedViews, readViews } from './views.js';

export interface ConvertOptions {
  purpose: Exclude<Purpose, 'extras'>;
  /** The name to fall back on. */
  folderName: string;
  entries: readonly CatalogEntry[];
  surroundings: Surroundings;
  /** Read only this format. */
  from?: string;
}

export interface Converted {
  /** The whole portable package. */
  files: Map<string, PluginFile>;
  manifest: JsonObject;
  ledger: LedgerEntry[];
  leftOut: Selection['leftOut'];
  /** Where each server was written in the source. */
  origins: Map<string, Place>;
  /** For each file that moved, its path in the source. */
  movedFrom: ReadonlyMap<string, string>;
  views: readonly View[];
  claims: readonly Claim[];
  serverLists: ReadonlyMap<string, string | undefined>;
}

/** Turns any mix of clients' own manifests and portable files into one portable package, in memory. */
export function convertPlugin(
  reading: Reading,
  adapters: readonly Adapter[],
  clients: readonly LegacyClient[],
  options: ConvertOptions,
): Converted | undefined {
  const { purpose, from, entries } = options;
  const isPortable = hasPortableManifest(reading.tree, adapters);
  const portable = isPortable ? readPortableDocument(reading, adapters) : undefined;
  const written = readViews(reading, clients, entries, from);
  if (!written || (isPortable && !portable)) return undefined;
  const views = purpose === 'in-place' && !isPortable ? [...written, ...borrowedViews(clients, written)] : written;

  const { files, exclude } = asObject(asObject(portable?.extensions)[NAMESPACE]) as Settings;
  const componentFolders = componentFoldersOf(adapters, asObject(portable?.extensions));
  const selection = selectFiles(reading.tree, { ...options.surroundings, files, exclude, componentFolders });
  const source = withNamedFiles(reading.tree, selection.files, views);
  const conversion = new Conversion({ ...reading, purpose, adapters, clients, views, portable, source });

  const metadata = convertMetadata(conversion, options.folderName);
  const origins = convertServers(conversion);
  const claims = claimParts(conversion);
  leaveOutOtherFormats(conversion);
  convertSkills(conversion, String(metadata.name), new Set(claims.flatMap(({ path }) => path ?? [])));
  placeParts(conversion, claims);
  keepOwnFields(conversion);
  reportUnshipped(reading, selection, conversion.ledger);
  shortenOwnLists(conversion);

  const catalog = entries[0]?.catalog;
  if (catalog && purpose === 'package') conversion.settings.catalog ??= catalog;
  const manifest = withSettings(
    { $schema: MANIFEST_SCHEMA, ...filterEntries(portable ?? {}, (key) => Object.hasOwn(metadata, key)), ...metadata },
    conversion,
  );
  if (!portable || !isSameJson(manifest, portable)) conversion.files.set(MANIFEST_FILE, jsonFile(manifest));
  const { ledger, movedFrom, serverLists } = conversion;
  const { leftOut } = selection;
  return { files: conversion.files, manifest, ledger, leftOut, origins, movedFrom, views, claims, serverLists };
}

/** The portable manifest, whose metadata may need mending. Its settings must be valid, since they are added to. */
function readPortableDocument(reading: Reading, adapters: readonly Adapter[]): JsonObject | undefined {
  const document = readJsonDocument(reading, MANIFEST_FILE, 'The plugin is not converted.');
  if (!isObject(document) || (document.$schema ?? MANIFEST_SCHEMA) !== MANIFEST_SCHEMA) {
    return document === undefined ? undefined : void readManifest(reading, []);
  }
  if (validateSettings(asObject(document.extensions)[NAMESPACE] ?? {})) return document;
  return void readSettings(
    reading,
    document as Manifest,
    adapters.map(({ id }) => id),
  );
}

/** A manifest's server list is read even where `files` or `.gitignore` would not ship it. */
export function withNamedFiles(tree: FileTree, files: Files, views: readonly View[]): Files {
  const lists = views.flatMap(({ format, fields }) => [...format.servers.files, ...asStrings(fields.mcpServers)]);
  const found = lists.flatMap((written) => {
    const path = insidePath(written);
    const file = path && !files.has(path) && fileAt(tree, path);
    return file ? [[path, file] as const] : [];
  });
  return found.length === 0 ? files : new Map([...files, ...found]);
}

/** Catalogs, and the manifests that `--from` passes over, would make clients read something else than the package. */
function leaveOutOtherFormats({ context, files, ledger, moves }: Conversion): void {
  const leaveOut = (path: string, reason: string) =>
    files.delete(path) && ledger.push(cosmeticLoss('file', path, reason));
  for (const { catalog, label } of moves ? context.adapters : []) {
    for (const path of catalog?.readFrom ?? [])
      leaveOut(path, `It is a catalog for ${label}; \`plugport build\` writes those.`);
  }
  for (const { file, adapter } of legacyManifests(context.tree, context.adapters)) {
    if (!context.views.some((view) => view.file === file))
      leaveOut(file, `--from passes over this ${adapter.label} manifest.`);
  }
}

export function withSettings(
  manifest: JsonObject,
  { settings, extensions }: Pick<Conversion, 'settings' | 'extensions'>,
): JsonObject {
  const overrides = unlessEmpty(
    filterEntries(settings.overrides ?? {}, (_, override) => unlessEmpty(override) !== undefined),
  );
  const ours = unlessEmpty({ ...settings, overrides });
  const all = { ...extensions, [NAMESPACE]: ours && { formatVersion: 1, ...ours } };
  return JSON.parse(JSON.stringify({ ...manifest, extensions: unlessEmpty(all) }));
}
