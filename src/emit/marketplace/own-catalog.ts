import { groupBy } from '../../base/lists.js';
import { asObject, asString, filterEntries, type Json, type JsonObject, unlessEmpty } from '../../base/text/json.js';
import { quote, sentenceList } from '../../base/text/words.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics/diagnostic.js';
import type { CatalogEntry } from '../../read/catalog.js';
import type { LoadedPlugin } from '../../read/load.js';
import { DEFINING_FIELDS, gitSourceOf } from '../../read/remote-entries.js';
import type { TargetBundle } from '../bundles.js';

const holdsPath = (value: Json | undefined) => /(?<!\\)"\.\.?\//.test(JSON.stringify(value) ?? '');

/** A generated entry with the listing fields of the one that the source has for the same client. */
export function withOwnEntry(
  generated: JsonObject,
  { adapter, bundle, entries: [entry, ...aliases] = [], legacy }: TargetBundle & Pick<LoadedPlugin, 'legacy'>,
  diagnostics: Diagnostic[],
): JsonObject {
  if (!entry) return generated;
  const { name, source, strict, version, ...fields } = entry.fields;
  const isLayout = (key: string) => DEFINING_FIELDS.includes(key) || holdsPath(fields[key]);
  // A conversion has taken an entry's parts into the plugin, whose ledger accounts for them.
  const lost = Object.keys(fields).filter((key) => isLayout(key) && !(legacy && DEFINING_FIELDS.includes(key)));
  const names = [
    ...lost.map((key) => `its ${quote(key)}`),
    ...aliases.map((alias) => `its other entry ${quote(alias.name)}`),
  ];
  if (names.length > 0) {
    const message = `${adapter.label}'s catalog lists ${quote(entry.name)} without ${sentenceList(names)}.`;
    diagnostics.push(diagnostic('catalog-field-dropped', message, { target: adapter.id }));
  }
  const listing = filterEntries(fields, (key) => !isLayout(key));
  return { ...generated, ...listing, version: version && (bundle.version ?? version) };
}

/** A generated catalog with the other top-level fields of the one that the source has for the same client. */
export function withOwnFields(generated: JsonObject, written: JsonObject): JsonObject {
  const { pluginRoot, ...metadata } = asObject(written.metadata);
  const { plugins, ...header } = generated;
  const { plugins: replaced, ...others } = written;
  const { description } = asObject(generated.metadata);
  return {
    ...header,
    ...others,
    name: generated.name,
    description: written.description && (description ?? written.description),
    owner: unlessEmpty({ ...asObject(written.owner), ...asObject(generated.owner) }),
    metadata: unlessEmpty({ ...metadata, ...asObject(generated.metadata) }),
    plugins,
  };
}

/** A source's remote entries for one client's catalog: the client's own as they are, and others in its words. */
export function remoteListings(
  adapter: Adapter,
  entries: readonly CatalogEntry[],
  diagnostics: Diagnostic[],
): JsonObject[] {
  return [...groupBy(entries, (entry) => entry.name)].flatMap(([name, sameName]) => {
    const own = sameName.find((entry) => entry.adapter.catalog === adapter.catalog);
    const listing = own?.fields ?? translated(adapter, sameName[0]);
    if (typeof listing !== 'string') return [listing];
    const message = `${adapter.label}'s catalog leaves out ${quote(name)}: ${listing}.`;
    diagnostics.push(diagnostic('remote-entry-dropped', message, { target: adapter.id }));
    return [];
  });
}

function translated({ catalog }: Adapter, entry: CatalogEntry): JsonObject | string {
  const git = gitSourceOf(entry);
  if (typeof git === 'string') return git;
  const description = asString(entry.fields.description);
  return catalog?.remoteEntry?.({ name: entry.name, description, git }) ?? 'it has no form for this source';
}
