import {
  asObject,
  filterEntries,
  isSameJson,
  type JsonObject,
  mapValues,
  own,
  unlessEmpty,
} from '../../../base/text/json.js';
import { quote, sentenceList } from '../../../base/text/words.js';
import { jsonFile } from '../../../base/tree/file.js';
import type { ServerSyntax } from '../../../model/contract/legacy-format.js';
import type { Place } from '../../../model/diagnostics/diagnostic.js';
import { type Change, degraded, dropped, translated } from '../../../model/ledger.js';
import type { Server } from '../../../model/server.js';
import { restrictingFields, type ServerOverride } from '../../../model/settings.js';
import { SERVERS_FILE, SERVERS_SCHEMA } from '../../../model/standard.js';
import { namesOf, switchesOf } from '../client-entries.js';
import type { Conversion } from '../conversion.js';
import { Inputs } from '../inputs.js';
import { type Definition, readDefinition } from '../server-definition.js';
import { behaviourOf } from '../server-entry.js';
import { share } from '../servers.js';
import type { GatheredServer } from './gathering.js';

const ANY_CLIENT: ServerSyntax = {
  files: [],
  declared: 'replaces',
  startsIn: 'plugin',
  bareVariables: true,
  knownFields: [],
};

/** Writes the gathered servers into `mcp.json` and the settings. Of several with one name, the first counts. */
export function importServers(conversion: Conversion, gathered: readonly GatheredServer[]): Map<string, Place> {
  const { context } = conversion;
  const inputs = new Inputs(conversion);
  const taken = new Map<string, { server: Server; origin: Place }>();
  const portable = new Map<string, unknown>();

  for (const each of gathered) {
    const { name, origin, syntax = ANY_CLIENT } = each;
    const definition = readDefinition(context, { name, origin, entry: withCommonKeys(conversion, each) }, syntax);
    const { server, cause } = definition;
    const first = taken.get(name);
    if (first) {
      conversion.record('server', name, [secondDefinition(conversion, first.server, definition)]);
    } else if (server) {
      const changes = [...each.changes];
      const disabled = definition.disabled || each.disabled === true;
      const entry = share(conversion, { ...definition, disabled, startsInProject: false }, inputs, changes);
      if (entry) portable.set(name, entry);
      taken.set(name, { server, origin });
      if (server.transport === 'stdio') changes.push(...startFolder(conversion, each));
      conversion.record('server', name, [...changes, ...keepExtras(conversion, each, definition.extras)]);
    } else if (!gathered.some((other) => other.name === name && gathered.indexOf(other) > gathered.indexOf(each))) {
      context.findings.report('server-not-portable', origin, `Server ${quote(name)} has no portable form: ${cause}.`);
      conversion.record('server', name, [dropped(`It is left out, since ${cause}.`)]);
    }
  }
  inputs.finish();
  if (portable.size > 0)
    conversion.files.set(SERVERS_FILE, jsonFile({ $schema: SERVERS_SCHEMA, mcpServers: Object.fromEntries(portable) }));
  return new Map([...taken].map(([name, { origin }]) => [name, origin]));
}

/** A list may be written for any client, so each one's names for a key count. */
function withCommonKeys({ context }: Conversion, { entry, syntax }: GatheredServer): JsonObject {
  const common = { ...entry };
  for (const key of syntax?.normalize ? [] : (['url', 'type', 'env', 'headers'] as const)) {
    const written = namesOf(key, context.adapters).find((name) => entry[name] !== undefined) ?? key;
    delete common[written];
    common[key] = entry[written];
  }
  return common;
}

function secondDefinition({ context }: Conversion, first: Server, { name, server, origin }: Definition): Change {
  // Each file has its own way to name the same secret.
  const shape = (each: Server) =>
    JSON.parse(JSON.stringify(behaviourOf(each), (key, value) => (key === 'input' ? '' : value)));
  if (server && isSameJson(shape(first), shape(server))) return translated(`It is the same in ${origin.file}.`);
  const message = `Server ${quote(name)} is defined another way in ${origin.file}; ${first.origin.file} decides.`;
  context.findings.report('manifests-disagree', origin, message);
  return degraded(`Its other definition, in ${origin.file}, is left out.`);
}

function override({ settings }: Conversion, target: string, name: string, added: ServerOverride): void {
  const { servers, ...rest } = own(settings.overrides, target) ?? {};
  const merged = { ...servers, [name]: { ...own(servers, name), ...added } };
  settings.overrides = { ...settings.overrides, [target]: { ...rest, servers: merged } };
}

function startFolder(conversion: Conversion, { name, adapter, needsProject }: GatheredServer): Change[] {
  if (needsProject) {
    conversion.settings.startInProject = [...(conversion.settings.startInProject ?? []), name];
    return [translated("It starts in the user's project, which it names.")];
  }
  if (!adapter) return [];
  if (!adapter.layouts.some(({ traits }) => traits.project))
    return [
      translated(
        `It starts in the plugin's folder. If it works on the user's project, list it under "startInProject".`,
      ),
    ];
  override(conversion, adapter.id, name, { startIn: 'project' });
  return [
    translated(
      `${adapter.label} starts it in the user's project, as its bundle still does; other clients start it in the plugin's folder.`,
    ),
  ];
}

/** A field stays with the client that it was written for. A limit goes to every client that knows it. */
function keepExtras(conversion: Conversion, { name, origin, adapter }: GatheredServer, all: JsonObject): Change[] {
  const { adapters, clients, findings } = conversion.context;
  const switches = switchesOf(all, adapters).map(([key]) => key);
  const isSet = (value: JsonObject[string]) =>
    (typeof value === 'object' ? unlessEmpty(value ?? {}) : value) !== undefined;
  const extras = filterEntries(all, (key, value) => !switches.includes(key) && isSet(value));
  const limits = restrictingFields(extras);
  const keepers = mapValues(extras, (_, key) =>
    clients.filter(
      (client) =>
        client.format.servers.knownFields.includes(key) &&
        (client.adapter === adapter || (!adapter && limits.includes(key))),
    ),
  );
  return Object.entries(keepers).map(([key, keeping]) => {
    for (const { adapter: keeper } of keeping) {
      const { fields } = own(conversion.settings.overrides?.[keeper.id]?.servers, name) ?? {};
      override(conversion, keeper.id, name, { fields: { ...asObject(fields), [key]: extras[key] } });
    }
    const labels = sentenceList(keeping.map((client) => client.adapter.label));
    const note = labels ? `Its ${quote(key)} is kept only for ${labels}.` : `It goes without its ${quote(key)}.`;
    if (limits.includes(key))
      findings.report('restriction-not-converted', origin, `Server ${quote(name)} loses a limit. ${note}`);
    return limits.includes(key) || adapters.some(({ ownKeys }) => ownKeys?.secretFiles?.test(key))
      ? degraded(note)
      : translated(note);
  });
}
