import { parseFrontmatter } from '../../base/text/frontmatter.js';
import { filterEntries, isObject, type JsonObject, type JsonPath, own, unlessEmpty } from '../../base/text/json.js';
import { parseJsonAsTyped } from '../../base/text/parse-json.js';
import { exists, fileAt } from '../../base/tree/tree.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { type LegacyFormat, PORTABLE } from '../../model/contract/legacy-format.js';
import type { Place } from '../../model/diagnostics/diagnostic.js';
import { MANIFEST_FILE } from '../../model/standard.js';
import type { CatalogEntry } from '../catalog.js';
import { type Reading, readDocument, readJsonDocument, reportWithheld } from '../document.js';
import { hasPortableManifest, legacyManifests } from '../formats.js';
import { readRecord } from '../record.js';
import { partFields } from './client-entries.js';
import { withQuotedValues } from './mend-skill.js';

/** A client's adapter, with its reader loaded. */
export interface LegacyClient {
  adapter: Adapter;
  format: LegacyFormat;
}

/** The plugin as one manifest describes it. */
export interface View extends LegacyClient {
  /** The manifest, unless a catalog entry or the folder's contents stand for one. */
  file?: string;
  fields: JsonObject;
  /** The text after the frontmatter of a Markdown manifest. */
  body?: string;
  /** The client reads another of its manifests first. */
  shadowed?: boolean;
  /** `build --in-place` keeps it in step, and `fields` are those that it leaves to the author. */
  managed?: boolean;
  /** `build --in-place` wrote it, so the parts at the root were not written for it. */
  generated?: boolean;
  /** The client has no manifest of its own here, and reads this other client's. */
  borrowedFrom?: View;
}

/** The name of the format that has no manifest and no client. */
export const BARE_SKILLS = 'skills';

export function legacyClients(adapters: readonly Adapter[]): Promise<LegacyClient[]> {
  const loading = adapters.flatMap(
    (adapter) => adapter.legacy?.().then(({ legacy }) => ({ adapter, format: legacy })) ?? [],
  );
  return Promise.all(loading);
}

export function formatNames(clients: readonly LegacyClient[]): string[] {
  return [...clients.flatMap(({ adapter, format }) => [adapter.id, ...Object.keys(format.aliases ?? {})]), BARE_SKILLS];
}

/** One view for each manifest, in order of precedence. `undefined` when one cannot be read. */
export function readViews(
  reading: Reading,
  clients: readonly LegacyClient[],
  entries: readonly CatalogEntry[],
  { from, needsAll }: { from?: string; needsAll?: boolean } = {},
): View[] | undefined {
  const { tree } = reading;
  const adapters = clients.map(({ adapter }) => adapter);
  const isPortable = hasPortableManifest(tree, adapters);
  const present = legacyManifests(tree, adapters);
  const readable = present.filter(({ file }) => !fileAt(tree, file)?.withheld);
  // One that does not ship is passed over only where another describes the plugin.
  const manifests = !needsAll && (isPortable || readable.length > 0) ? readable : present;
  for (const manifest of present.filter((each) => !manifests.includes(each)))
    reportWithheld(reading, manifest.file, `What it says for ${manifest.adapter.label} is not read.`);
  const record = readRecord(tree);
  const named = clients.filter(({ adapter, format }) => !from || from === adapter.id || own(format.aliases, from));
  const views: View[] = [];
  for (const client of named) {
    const wanted = from ? own(client.format.aliases, from) : undefined;
    const files = manifests.filter(
      ({ adapter, file }) => adapter === client.adapter && (wanted?.includes(file) ?? true),
    );
    for (const [index, { file }] of files.entries()) {
      const document = readManifestDocument(reading, file);
      if (!document) return undefined;
      const recorded = own(record?.manifests, file);
      const fields = filterEntries(document.fields, (key) => !recorded?.managed.includes(key));
      views.push({
        ...client,
        ...document,
        file,
        fields,
        shadowed: index > 0,
        managed: !!recorded,
        generated: recorded?.generated,
      });
    }
  }

  const listing = ['source', 'category', 'tags', ...adapters.flatMap(({ ownKeys }) => ownKeys?.listingFields ?? [])];
  const declaring = ['skills', 'mcpServers', ...Object.keys(partFields(adapters))];
  const hasManifest = isPortable || views.length > 0;
  for (const client of named) {
    const entry = entries.find(({ adapter }) => adapter === client.adapter);
    if (!entry) continue;
    const listed = filterEntries(entry.fields, (key) => !listing.includes(key));
    const parts = filterEntries(listed, (key) => declaring.includes(key));
    const view = views.find(({ adapter }) => adapter === client.adapter);
    if (view) view.fields = { ...parts, ...view.fields };
    else if (!hasManifest || unlessEmpty(parts)) views.push({ ...client, fields: listed });
  }
  if (views.length > 0 || isPortable)
    return views.sort((a, b) => adapters.indexOf(a.adapter) - adapters.indexOf(b.adapter));

  const client = named.find(({ format }) => from || format.signs?.some((path) => exists(tree, path)));
  return client ? [{ ...client, fields: {} }] : [];
}

/** The manifest that a client with none of its own reads today, and stops reading once a portable one is beside it. */
export function displacedView({ adapter, format }: LegacyClient, views: readonly View[]): View | undefined {
  if (format.precedence[0] !== PORTABLE) return undefined;
  const read = format.precedence.map((file) => views.find((view) => view.file === file)).find(Boolean);
  return read ?? views.find((view) => !view.file && !view.borrowedFrom && view.adapter === adapter);
}

/** Those clients' views of the manifests that they borrow, so that their parts can go on working. */
export function borrowedViews(clients: readonly LegacyClient[], views: readonly View[]): View[] {
  const declaring = Object.keys(partFields(clients.map(({ adapter }) => adapter)));
  return clients.flatMap((client) => {
    const lender = displacedView(client, views);
    if (!lender || lender.adapter === client.adapter || !client.adapter.dialect?.namespace) return [];
    return [
      { ...client, fields: filterEntries(lender.fields, (key) => declaring.includes(key)), borrowedFrom: lender },
    ];
  });
}

/** No client's manifest or catalog entry describes the folder, so it may be a project. */
export function isUndescribed(views: readonly View[]): boolean {
  return views.every(({ file, fields }) => !file && !unlessEmpty(fields));
}

function readManifestDocument(reading: Reading, file: string): Pick<View, 'fields' | 'body'> | undefined {
  const consequence = 'The plugin is not read.';
  if (file.endsWith('.json')) {
    const fields = readJsonDocument(reading, file, consequence, parseJsonAsTyped);
    if (isObject(fields)) return { fields };
    const message = `${file} must hold a JSON object. ${consequence}`;
    if (fields !== undefined) reading.findings.report('manifest-invalid', { file }, message);
    return undefined;
  }
  const written = readDocument(reading, file, consequence);
  if (written === undefined) return undefined;
  const text = withQuotedValues(written);
  const parsed = parseFrontmatter(text);
  if ('fields' in parsed) return { fields: parsed.fields, body: text.slice(parsed.bodyStart) };
  if (!text.startsWith('---')) return { fields: {}, body: text };
  const { cause, offset } = parsed.fault;
  const message = `The frontmatter of ${file} is not valid YAML (${cause}). ${consequence}`;
  return void reading.findings.report('manifest-invalid', { file, offset }, message);
}

/** Where a view's field was written, for a finding. */
export function placeOf({ file = MANIFEST_FILE }: View, ...at: JsonPath): Place {
  return { file, at };
}
