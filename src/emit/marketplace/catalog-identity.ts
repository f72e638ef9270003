import { basename } from 'node:path';
import { asObject, asString, type JsonObject } from '../../base/text/json.js';
import { compareText, quote, sample, slug } from '../../base/text/words.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { Catalog } from '../../model/contract/catalog.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics/diagnostic.js';
import type { Plugin } from '../../model/plugin.js';
import type { LoadedSource } from '../../read/load.js';

export interface CatalogIdentity extends Omit<Catalog, 'entries'> {
  /** The source gives it no name, or several, so that another folder, clone or choice of plugin gives another name. */
  isAccidental: boolean;
}

/** Each client's catalog has the chosen name, else the one that it is published under, else the source's. */
export function catalogIdentities(source: LoadedSource, chosenName?: string): (adapter: Adapter) => CatalogIdentity {
  const plugins = everyPlugin(source);
  return ({ id, aliasOf = id }) => {
    const written = writtenIdentity(source, plugins, aliasOf);
    const published = plugins.map(({ settings }) => settings.published?.[aliasOf]?.catalog).find(Boolean);
    const name = chosenName === undefined ? published : legalName(chosenName);
    return name === undefined ? written : { ...written, name, isAccidental: false };
  };
}

/** In one order, whichever of them was picked. */
function everyPlugin({ plugins, unpicked }: LoadedSource): Plugin[] {
  return [...plugins, ...unpicked].sort((a, b) => compareText(a.root, b.root)).flatMap(({ plugin }) => plugin ?? []);
}

function settingsOf(plugins: readonly Plugin[]) {
  return plugins.flatMap(({ settings: { catalog } }) =>
    typeof catalog === 'string' ? { name: catalog } : (catalog ?? []),
  );
}

const pinnedNames = (plugins: readonly Plugin[]) => [...new Set(settingsOf(plugins).flatMap(({ name }) => name ?? []))];

/** The settings come first, then the client's own catalog in the source, and then the other clients'. */
function writtenIdentity(source: LoadedSource, all: readonly Plugin[], target: string): CatalogIdentity {
  const { catalog, root, plugins: picked } = source;
  const written = catalog.documents ?? [];
  const documents = [...written.filter(({ adapter }) => adapter.id === target), ...written];
  const first = (read: (fields: JsonObject) => unknown) =>
    documents.map(({ fields }) => asString(read(fields))).find((text) => text !== undefined);
  const description = first((fields) => asString(fields.description) ?? asObject(fields.metadata).description);
  const [chosen] = settingsOf(all);
  const pinned = pinnedNames(all);
  const plugins = picked.flatMap(({ plugin }) => plugin ?? []);
  const only = plugins.length === 1 ? plugins[0]?.manifest : undefined;
  const given = pinned[0] ?? first((fields) => fields.name);
  const name = legalName(given ?? only?.name ?? basename(root));
  const author = plugins.map(({ manifest }) => manifest.author?.name).find(Boolean);
  return {
    name,
    owner: chosen?.owner || first(({ owner }) => asObject(owner).name) || author || name,
    description: chosen?.description ?? description ?? only?.description,
    isAccidental: pinned.length > 1 || (given === undefined && all.length > 1),
  };
}

function legalName(name: string): string {
  return /^[a-z0-9][a-z0-9_-]*$/.test(name) ? name : slug(name, 'plugins');
}

export function unpinnedName(source: LoadedSource, written: readonly CatalogIdentity[]): Diagnostic[] {
  const name = written.find(({ isAccidental }) => isAccidental)?.name;
  if (name === undefined) return [];
  const pinned = pinnedNames(everyPlugin(source));
  if (pinned.length > 1) {
    const message = `The plugins name their one catalog ${sample(pinned.map(quote))}, and the first counts.`;
    return [diagnostic('catalog-name-unpinned', message, { hint: 'Give "catalog" one value in all their settings.' })];
  }
  const message = `Nothing names the catalog, so it is ${quote(name)} this time. From another folder, in a release or with one plugin picked, users would get other plugin ids.`;
  const hint = `Add "extensions": { "dev.plugport": { "catalog": ${quote(name)} } } to the plugin.json of ${source.plugins[0]?.name}.`;
  return [diagnostic('catalog-name-unpinned', message, { hint })];
}

/** The faults that reading did not report, since it did not follow the catalogs. */
export function unreadCatalogs({ catalog }: LoadedSource<unknown>): Diagnostic[] {
  return catalog.followed ? [] : catalog.diagnostics;
}
