import { validateServer } from '../../../schemas/validators.js';
import { asObject, isObject, type Json, type JsonObject } from '../../base/text/json.js';
import { didYouMean, quote } from '../../base/text/words.js';
import { exists, type FileTree } from '../../base/tree/tree.js';
import { type Place, within } from '../../model/diagnostics/diagnostic.js';
import { dropped, type LedgerEntry, ledgerEntry } from '../../model/ledger.js';
import { type Server, serverFromEntry } from '../../model/server.js';
import { SERVERS_FILE, SERVERS_SCHEMA, type ServerEntry } from '../../model/standard.js';
import { type Reading, readJsonDocument } from '../document.js';
import { schemaFaults } from '../schema-faults.js';
import { hasSchema } from '../schema-version.js';
import { type ServerFault, serverFaults } from './server-rules.js';

const DISABLED = 'Clients load none of its servers.';
const file = SERVERS_FILE;

export function readServers(reading: Reading, losses: LedgerEntry[]): Server[] {
  if (!exists(reading.tree, file)) return [];
  const document = readJsonDocument(reading, file, DISABLED);
  const entries = asObject(asObject(document).mcpServers);
  if (document === undefined || !hasValidTopLevel(reading, document)) {
    const invalid = [dropped(`${file} ${reading.tree.entry(file).leftOut ? 'does not ship' : 'is invalid'}.`)];
    losses.push(ledgerEntry('file', file, invalid));
    for (const name of Object.keys(entries)) losses.push(ledgerEntry('server', name, invalid));
    return [];
  }
  return Object.entries(entries).flatMap(([name, entry]) => {
    const origin: Place = { file, at: ['mcpServers', name] };
    const faults = entryFaults(entry, reading.tree);
    for (const { code, at, onKey, cause, hint } of faults) {
      const message = `Server ${quote(name)} is skipped: ${cause}.`;
      reading.findings.report(code, { ...within(origin, ...at), onKey }, message, { hint });
    }
    if (faults[0]) losses.push(ledgerEntry('server', name, [dropped(`It is invalid: ${faults[0].cause}.`)]));
    const portable = entry as ServerEntry;
    return faults[0] ? [] : [{ ...serverFromEntry(name, portable, origin), portable }];
  });
}

/** Everything that makes a conforming client skip the entry. */
export function entryFaults(entry: unknown, tree: FileTree): ServerFault[] {
  const faults = schemaFaults(validateServer, entry);
  if (faults.length === 0) return serverFaults(entry as ServerEntry, tree);
  return faults.map((fault) => ({ ...fault, code: 'server-invalid', hint: typeHint(asObject(entry)) ?? fault.hint }));
}

function typeHint({ type, command, url }: JsonObject): string | undefined {
  if (type === undefined && command !== undefined) return 'Add "type": "stdio".';
  return type === 'http' || (type === undefined && url !== undefined) ? 'Set "type": "streamable-http".' : undefined;
}

function hasValidTopLevel(reading: Reading, document: Json): boolean {
  const invalid = (cause: string, key?: string, hint?: string) => {
    const place = { file, at: key ? [key] : [], onKey: true };
    reading.findings.report('mcp-invalid', place, `${file} ${cause}. ${DISABLED}`, { hint });
    return false;
  };
  if (!isObject(document)) return invalid('must hold a JSON object');
  if (!hasSchema(reading, file, document, SERVERS_SCHEMA, DISABLED)) return false;
  const unknown = Object.keys(document).find((key) => key !== '$schema' && key !== 'mcpServers');
  if (unknown !== undefined) {
    return invalid(`has an unknown field ${quote(unknown)}`, unknown, didYouMean(unknown, ['mcpServers']));
  }
  return isObject(document.mcpServers) || invalid('needs an "mcpServers" object', 'mcpServers');
}
