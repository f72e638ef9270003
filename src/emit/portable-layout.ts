import { isSameJson, type JsonObject, unlessEmpty } from '../base/text/json.js';
import { parseJson } from '../base/text/parse-json.js';
import { quote } from '../base/text/words.js';
import { hasByteOrderMark, jsonFile, type PluginFile, textFile, textOf } from '../base/tree/file.js';
import type { Layout } from '../model/contract/adapter.js';
import type { ClientServer } from '../model/contract/client-server.js';
import type { Draft } from '../model/contract/draft.js';
import { CONFORMING, type Traits } from '../model/contract/traits.js';
import { dropped } from '../model/ledger.js';
import { MANIFEST_FILE, SERVERS_FILE, SERVERS_SCHEMA } from '../model/standard.js';
import { isLegalPluginName } from '../read/standard/manifest.js';
import { dropOwnFields } from './fields.js';
import { serverMap, stdioShape } from './servers/client-server.js';

/** The layout of a client that loads Agent Plugins packages, given how it departs from the standard. */
export function portableLayout(deviations: Partial<Traits> = {}, write: Layout['write'] = writePortable): Layout {
  return { id: 'portable', portable: true, traits: { ...CONFORMING, ...deviations }, write };
}

/** Writes `plugin.json` and `mcp.json`. `carried` names the author's own fields that `manifestFields` take care of. */
export function writePortable(draft: Draft, manifestFields: JsonObject = {}, carried: readonly string[] = []): void {
  const { manifest, files } = draft.plugin;
  dropOwnFields(draft, carried);
  const name = isLegalPluginName(draft.name) ? draft.name : manifest.name;
  if (name !== draft.name)
    draft.record('field', 'name', [dropped(`The standard does not allow ${quote(draft.name)}.`)]);
  const written = { ...manifest, name, version: draft.version, ...manifestFields };
  if (!isSameJson(written, manifest)) draft.patched = true;
  draft.files.set(MANIFEST_FILE, keptIfSame(files.get(MANIFEST_FILE), written));

  if (draft.servers.length === 0 && !files.has(SERVERS_FILE)) return;
  const mcpServers = Object.fromEntries(draft.servers.map((server) => [server.name, portableEntry(server)]));
  draft.files.set(SERVERS_FILE, keptIfSame(files.get(SERVERS_FILE), { $schema: SERVERS_SCHEMA, mcpServers }));
}

function portableEntry(server: ClientServer): unknown {
  const entry = serverMap([server], {
    stdio: (stdio) => ({ type: 'stdio', ...stdioShape(stdio) }),
    remote: ({ transport, url, headers }) => ({ type: transport, url, headers: unlessEmpty(headers) }),
  })?.[server.name];
  const source = 'source' in server ? server.source.portable : undefined;
  if (!source) return entry;
  // The author's own spelling stays where it means the same.
  const normal =
    source.type === 'stdio'
      ? {
          ...source,
          args: unlessEmpty(source.args),
          env: unlessEmpty(source.env),
          cwd: source.cwd?.replace(/^\.\//, '${PLUGIN_ROOT}/'),
        }
      : { ...source, headers: unlessEmpty(source.headers) };
  return isSameJson(normal, entry) ? source : entry;
}

/** The source's bytes when they say the same, so that a native bundle is the author's own text. */
function keptIfSame(source: PluginFile | undefined, value: unknown): PluginFile {
  const text = textOf(source);
  const parsed = text === undefined ? undefined : parseJson(text);
  const isSame = parsed && 'value' in parsed && parsed.duplicates.length === 0 && isSameJson(parsed.value, value);
  if (!source || text === undefined || !isSame) return jsonFile(value);
  return hasByteOrderMark(source, text) ? textFile(text) : source;
}
