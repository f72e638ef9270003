import { validateSettings } from '../../../schemas/validators.js';
import { asObject, filterEntries, isObject, isSameJson, type JsonObject, unlessEmpty } from '../../base/text/json.js';
import { type Files, jsonFile } from '../../base/tree/file.js';
import { fileAt } from '../../base/tree/tree.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { Place } from '../../model/diagnostics/diagnostic.js';
import { cosmeticLoss, type LedgerEntry } from '../../model/ledger.js';
import { idsOf } from '../../model/registry.js';
import { type InputSetting, NAMESPACE } from '../../model/settings.js';
import { MANIFEST_FILE, MANIFEST_SCHEMA, type Manifest, SERVERS_FILE } from '../../model/standard.js';
import type { CatalogEntry } from '../catalog.js';
import { type Reading, readJsonDocument } from '../document.js';
import { hasPortableManifest, legacyManifests } from '../formats.js';
import { type Selection, selectFiles } from '../shipping/shipping.js';
import { reportUnshipped } from '../shipping/unshipped.js';
import { readManifest } from '../standard/manifest.js';
import { readSettings } from '../standard/settings.js';
import { Conversion, type Purpose } from './conversion.js';
import { convertMetadata, keepOwnFields } from './manifest.js';
import { type ClaimedPart, claimParts, mendParts, placeParts, shortenOwnLists } from './parts.js';
import { convertServers } from './servers.js';
import { convertSkills } from './skills.js';
import { borrowedViews, type LegacyClient, readViews, type View } from './views.js';

export interface ConvertOptions {
  purpose: Exclude<Purpose, 'extras'>;
  /** The name to fall back on. */
  folderName: string;
  entries: readonly CatalogEntry[];
  /** Read only this format. */
  from?: string;
  /** What stands in the place of keys that were taken out of the source. */
  inputs?: Record<string, InputSetting>;
}

export interface Converted extends Pick<Conversion, 'files' | 'movedFrom' | 'serverLists'> {
  /** The files that ship, as the source has them. */
  source: Files;
  manifest: JsonObject;
  ledger: LedgerEntry[];
  leftOut: Selection['leftOut'];
  /** Where each server was written in the source. */
  origins: Map<string, Place>;
  views: readonly View[];
  claims: readonly ClaimedPart[];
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
  const written = readViews(reading, clients, entries, { from, needsAll: purpose === 'in-place' });
  if (!written || (isPortable && !portable)) return undefined;
  const views = purpose === 'in-place' && !isPortable ? [...written, ...borrowedViews(clients, written)] : written;

  const selection = selectFiles(reading.tree);
  const source = selection.files;
  const conversion = new Conversion({ ...reading, purpose, adapters, clients, views, portable, source });
  if (options.inputs) conversion.settings.inputs = options.inputs;

  const metadata = convertMetadata(conversion, options.folderName);
  const origins = convertServers(conversion);
  const withheld = fileAt(reading.tree, SERVERS_FILE)?.withheld;
  if (withheld && purpose === 'in-place' && conversion.files.has(SERVERS_FILE)) {
    const message = `${SERVERS_FILE} does not ship (${withheld}), and the portable one would replace it.`;
    const hint = 'Move it away, or make it ship.';
    return void reading.findings.report('file-left-out', { file: SERVERS_FILE }, message, { hint });
  }
  const claims = claimParts(conversion);
  leaveOutOtherFormats(conversion);
  convertSkills(conversion, String(metadata.name), new Set(claims.flatMap(({ path }) => path ?? [])));
  mendParts(conversion, claims);
  placeParts(conversion, claims);
  keepOwnFields(conversion);
  reportUnshipped(reading, adapters, selection, conversion.ledger);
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
  return { files: conversion.files, source, manifest, ledger, leftOut, origins, movedFrom, views, claims, serverLists };
}

/** The portable manifest, whose metadata may need mending. Its settings must be valid, since they are added to. */
function readPortableDocument(reading: Reading, adapters: readonly Adapter[]): JsonObject | undefined {
  const document = readJsonDocument(reading, MANIFEST_FILE, 'The plugin is not converted.');
  if (!isObject(document) || (document.$schema ?? MANIFEST_SCHEMA) !== MANIFEST_SCHEMA) {
    return document === undefined ? undefined : void readManifest(reading, []);
  }
  if (validateSettings(asObject(document.extensions)[NAMESPACE] ?? {})) return document;
  return void readSettings(reading, document as Manifest, idsOf(adapters));
}

/** Catalogs, and the manifests that `--from` passes over, would make clients read something else than the package. */
export function leaveOutOtherFormats({ context, files, ledger, moves }: Conversion): void {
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
