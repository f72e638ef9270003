import { asObject, isSameJson, type JsonObject, unlessEmpty } from '../../../base/text/json.js';
import { parseJson } from '../../../base/text/parse-json.js';
import { sample } from '../../../base/text/words.js';
import { textOf } from '../../../base/tree/file.js';
import { childPath } from '../../../base/tree/tree.js';
import type { Draft } from '../../../model/contract/draft.js';
import type { LanguageServerFormat } from '../../../model/contract/language-server-format.js';
import type { Traits } from '../../../model/contract/traits.js';
import { type Change, degraded, translated } from '../../../model/ledger.js';
import type { Part } from '../../../model/plugin.js';
import { type LanguageList, languageLists, placeOfEntry } from '../../../read/parts/language-servers.js';
import { chooseServers, isReadBy, type UsableEntry } from './choose.js';
import { Translator } from './translate.js';

export const writtenFormat = ({ parts }: Traits) =>
  parts?.kinds.includes('lsp') ? parts.formats?.languageServer : undefined;

/** The file that a layout's language servers are written to, unless they stand in its manifest. */
export function homeFile(traits: Traits): string | undefined {
  const home = writtenFormat(traits)?.home;
  return home && 'file' in home ? childPath(traits.parts?.folder ?? '', home.file) : undefined;
}

/** Gives a client its own language servers and the others'. Its own files stay as they are where that is enough. */
export function emitLanguageServers(draft: Draft): void {
  const { plugin, context, label, traits, layout } = draft;
  const lists = languageLists(plugin, context.adapters);
  if (lists.length === 0) return;
  const format = writtenFormat(traits);
  const hasSome = context.adapter.layouts.some((other) => writtenFormat(other.traits));
  const whyNone = `${label} runs no language server ${hasSome ? `from the ${layout.id} layout` : 'of a plugin'}.`;
  const chosen = chooseServers(draft, lists, format ? undefined : whyNone);
  if (!format) return;

  const translator = new Translator(draft, format);
  const results = chosen.map((entry) => ({ entry, ...translator.write(entry) }));
  translator.close();
  const table = Object.fromEntries(results.flatMap(({ entry, fields }) => (fields ? [[entry.name, fields]] : [])));

  const own = lists.filter((list) => isReadBy(draft, list));
  const staysAsWritten = isSameJson(loadedAsWritten(draft, format, own), table);
  for (const { source } of own) (staysAsWritten ? keep : withdraw)(draft, source);
  if (!staysAsWritten) writeTable(draft, format, table);

  for (const { entry, fields, changes } of results) {
    const isUntouched = staysAsWritten || !fields || isSameJson(fields, writtenEntry(draft, entry));
    const form = isUntouched ? [] : [translated(`It is written in the form that ${label} takes.`)];
    const all = [...faultsOf(draft, entry), ...changes, ...(changes.length > 0 ? [] : form)];
    const placed = all.map((change) => ({ ...change, place: placeOfEntry(entry) }));
    draft.record('lsp', entry.name, placed);
  }
}

function faultsOf({ context }: Draft, { faults, dialect }: UsableEntry): Change[] {
  const { label } = context.adapters.find(({ id }) => id === dialect) ?? context.adapter;
  return faults.length > 0 ? [degraded(`${label} refuses it as written: ${sample(faults)}. The rest is kept.`)] : [];
}

/** What a file or a field holds, if it is strictly JSON. */
function contentOf({ plugin, fields }: Draft, { file, path, field = '' }: Part): JsonObject[] | undefined {
  if (path === undefined) return [fields[field]].flat().map(asObject);
  const parsed = parseJson(textOf(plugin.files.get(file)) ?? '');
  return 'value' in parsed ? [asObject(parsed.value)] : undefined;
}

function writtenEntry(draft: Draft, { source, at }: UsableEntry): unknown {
  if (source.path === undefined || !draft.plugin.files.has(source.file)) return undefined;
  return at.reduce<unknown>((value, key) => asObject(value)[key], contentOf(draft, source)?.[0]);
}

/** The entries that the client would load from its own files and fields, or `undefined` if one needs mending. */
function loadedAsWritten(draft: Draft, { home, followsManifest }: LanguageServerFormat, own: readonly LanguageList[]) {
  let table: JsonObject = {};
  for (const { source, wrapper } of own) {
    const documents = contentOf(draft, source);
    const expected = source.path !== undefined && 'file' in home ? home.wrapper : undefined;
    const isFound = draft.layout.portable ? source.file === homeFile(draft.traits) : followsManifest || !source.field;
    if (!documents || wrapper !== expected || !isFound) return undefined;
    for (const document of documents) table = { ...table, ...(wrapper ? asObject(document[wrapper]) : document) };
  }
  return table;
}

const pathInBundle = ({ layout }: Draft, { path, file }: Part) => (layout.portable ? path && file : path);

function keep(draft: Draft, source: Part): void {
  const placedAt = pathInBundle(draft, source);
  const file = draft.plugin.files.get(source.file);
  if (placedAt && file) draft.files.set(placedAt, file);
  draft.parts.push({ ...source, placedAt });
}

function withdraw(draft: Draft, source: Part): void {
  const path = pathInBundle(draft, source);
  // In a portable package the client reads one file only, and others may be there for other clients.
  if (path && (!draft.layout.portable || path === homeFile(draft.traits))) draft.files.delete(path);
  if (source.field) delete draft.fields[source.field];
  draft.parts.push({ ...source, placedAt: undefined });
  draft.patched = true;
}

function writeTable(draft: Draft, { home }: LanguageServerFormat, table: JsonObject): void {
  if (!unlessEmpty(table)) return;
  draft.patched = true;
  if ('field' in home) draft.fields[home.field] = table;
  else draft.putJson(homeFile(draft.traits) as string, home.wrapper ? { [home.wrapper]: table } : table);
}
