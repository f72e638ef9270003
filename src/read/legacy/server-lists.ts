import { asObject, type Json } from '../../base/text/json.js';
import { parseJsonAsTyped } from '../../base/text/parse-json.js';
import { type Place, within } from '../../model/diagnostics/diagnostic.js';
import { Findings } from '../../model/diagnostics/findings.js';
import { dropped } from '../../model/ledger.js';
import { SERVERS_FILE } from '../../model/standard.js';
import { readJsonDocument, reportWithheld } from '../document.js';
import { hasStandardServers } from '../formats.js';
import { serverTable } from './client-entries.js';
import type { Conversion, Converting } from './conversion.js';
import type { WrittenServer } from './server-definition.js';
import { placeOf, type View } from './views.js';

/** The servers that one view's client loads, by name. */
export function serversOfView(conversion: Conversion, view: View): WrittenServer[] {
  const { files, declared: role } = view.format.servers;
  const field = conversion.take(view, 'mcpServers');
  const declared = [field ?? []].flat().flatMap((value) => {
    if (typeof value !== 'string') return listed(value, placeOf(view, 'mcpServers'));
    const path = conversion.declaredPath(view, 'mcpServers', value);
    return path === undefined ? [] : serversInFile(conversion, path, view);
  });
  const readsDefaults = field === undefined || role !== 'replaces';
  const unasked = readsDefaults ? files.flatMap((file) => serversInFile(conversion, file, view)) : [];
  const inOrder = role === 'fallback' ? [...unasked, ...declared] : [...declared, ...unasked];
  return [...new Map(inOrder.toReversed().map((server) => [server.name, server])).values()].reverse();
}

/** Reads a list of servers, with or without the `mcpServers` wrapper, and notes that the file is taken care of. */
export function serversInFile(conversion: Conversion, file: string, reader?: View): WrittenServer[] {
  const { context } = conversion;
  if (reader || (file === SERVERS_FILE && context.portable)) reportWithheld(context, file, 'Its servers are left out.');
  if (!context.source.has(file) || (file === SERVERS_FILE && hasPortableServers(context))) return [];
  const isFirstRead = !conversion.absorbed.has(file) && !context.findings.mentions(file);
  const reading = isFirstRead ? context : { ...context, findings: new Findings(context.tree) };
  const document = readJsonDocument(reading, file, 'Its servers are not converted.', parseJsonAsTyped);
  if (document !== undefined && !conversion.serverLists.has(file)) conversion.serverLists.set(file, reader?.adapter.id);
  if (document !== undefined) conversion.absorb(file, 'It is read as a list of servers.');
  else if (isFirstRead) conversion.record('file', file, [dropped('It cannot be read, and neither can its servers.')]);
  return listed(document, { file, at: [] });
}

export function hasPortableServers({ tree, purpose }: Converting): boolean {
  return purpose === 'extras' || hasStandardServers(tree);
}

function listed(document: Json | undefined, place: Place): WrittenServer[] {
  const isServer = (value: unknown) =>
    ['command', 'url', 'type'].some((key) => typeof asObject(value)[key] === 'string');
  const wrappers = ['mcpServers', 'mcp_servers', 'servers'].filter((key) => !isServer(asObject(document)[key]));
  const { at, entries } = serverTable(document, wrappers);
  return Object.entries(entries).map(([name, entry]) => ({ name, entry, origin: within(place, ...at, name) }));
}
