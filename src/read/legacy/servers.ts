import { groupBy, missingFrom } from '../../base/lists.js';
import { isSecretName, isStandIn } from '../../base/text/credentials.js';
import { asObject, filterEntries, isSameJson, type JsonObject, own, unlessEmpty } from '../../base/text/json.js';
import { quote, sentenceList } from '../../base/text/words.js';
import { jsonFile } from '../../base/tree/file.js';
import type { ServerSyntax } from '../../model/contract/legacy-format.js';
import type { Place } from '../../model/diagnostics/diagnostic.js';
import { type Change, degraded, dropped, translated } from '../../model/ledger.js';
import { inputNamesOf, type Server, serverFromEntry, valuesOf } from '../../model/server.js';
import { restrictingFields, type ServerOverride } from '../../model/settings.js';
import { SERVERS_FILE, SERVERS_SCHEMA, type ServerEntry } from '../../model/standard.js';
import { renderTemplate } from '../../model/template.js';
import { peekObject } from '../formats.js';
import { entryFaults } from '../standard/servers.js';
import { switchesOf } from './client-entries.js';
import type { Conversion } from './conversion.js';
import { Inputs } from './inputs.js';
import { type Definition, readDefinition } from './server-definition.js';
import { behaviourOf, onlyAddsInputs, portableEntry, standardEntry, whyNotPortable } from './server-entry.js';
import { hasPortableServers, serversInFile, serversOfView } from './server-lists.js';
import { startNote, unreachablePaths } from './server-start.js';
import type { View } from './views.js';

/** One server's definitions. The portable one has no view, and neither has one in a file that no client reads. */
type Candidate = Definition & { view?: View; isPortable?: boolean };

const STANDARD_SYNTAX: ServerSyntax = { files: [], declared: 'replaces', startsIn: 'plugin', knownFields: [] };

/** Merges every manifest's servers into `mcp.json`, and keeps in the settings what it cannot hold. */
export function convertServers(conversion: Conversion, loaded: readonly Server[] = []): Map<string, Place> {
  const { context, settings } = conversion;
  const inputs = new Inputs(conversion);
  const written = hasPortableServers(context) ? peekObject(context.tree, SERVERS_FILE) : undefined;
  const portable = new Map<string, unknown>(Object.entries(asObject(written?.mcpServers)));
  const byName = groupBy(candidates(conversion, inputs, written), ({ name }) => name);

  const origins = new Map<string, Place>();
  const loadedByName = new Map(loaded.map((server) => [server.name, server]));
  for (const [name, all] of byName) {
    const changes: Change[] = [];
    const isSettled = context.purpose === 'extras' || own(settings.servers, name) !== undefined;
    const shared = isSettled ? undefined : commonDefinition(all);
    if (shared) {
      const entry = share(conversion, shared, inputs, changes);
      if (entry) portable.set(name, entry);
      origins.set(name, shared.origin);
    }
    const common = loadedByName.get(name) ?? shared?.server;
    for (const each of all) changes.push(...keepForClient(conversion, each, common, shared));
    for (const { view, server, startsInProject } of isSettled ? [] : all)
      if (view && startsInProject && server?.transport === 'stdio')
        changes.push(...unreachablePaths(context, view, server));
    if (!common && !all[0]?.isPortable) changes.push(...unshared(conversion, all));
    if (context.purpose !== 'extras') conversion.record('server', name, changes);
  }
  omitTwins(conversion, [...byName.values()].flat());
  inputs.finish();

  const document = { $schema: SERVERS_SCHEMA, mcpServers: Object.fromEntries(portable) };
  if (portable.size > 0 && context.purpose !== 'extras' && !isSameJson(document, written)) {
    conversion.files.set(SERVERS_FILE, jsonFile(document));
  }
  return origins;
}

/** The portable definition, unless a client's only adds the inputs that it could not hold. Otherwise the first. */
function commonDefinition(all: readonly Candidate[]): Candidate | undefined {
  const portable = all.find(({ isPortable }) => isPortable);
  if (!portable) return all.find(({ server }) => server);
  const plain = portable.server;
  return all.find(({ server, disabled }) => server && plain && !disabled && onlyAddsInputs(server, plain)) ?? portable;
}

function candidates(conversion: Conversion, inputs: Inputs, portable: JsonObject | undefined): Candidate[] {
  const { context } = conversion;
  const addsOnly = context.purpose === 'extras';
  const found = Object.entries(addsOnly ? {} : asObject(portable?.mcpServers)).map(([name, entry]): Candidate => {
    const origin = { file: SERVERS_FILE, at: ['mcpServers', name] };
    return { ...readDefinition(context, { name, entry, origin }, STANDARD_SYNTAX), isPortable: true };
  });
  for (const view of context.views.filter(({ borrowedFrom }) => !borrowedFrom)) {
    for (const server of serversOfView(conversion, view)) {
      const definition = withExported(readDefinition(context, server, view.format.servers), inputs.exportedBy(view));
      found.push({ ...definition, view: view.shadowed ? undefined : view });
    }
  }
  const unread = addsOnly ? [] : context.clients.map(({ format }) => format.servers);
  for (const syntax of unread) {
    for (const file of syntax.files.filter((path) => !conversion.absorbed.has(path))) {
      const servers = serversInFile(conversion, file);
      for (const server of servers) found.push({ ...readDefinition(context, server, syntax), startsInProject: false });
    }
  }
  return found;
}

function withExported(definition: Definition, names: readonly string[]): Definition {
  const { server, uses } = definition;
  if (server?.transport !== 'stdio') return definition;
  const unmentioned = missingFrom(inputNamesOf(server), names);
  const env = { ...Object.fromEntries(unmentioned.map((name) => [name, [{ input: name }]])), ...server.env };
  return {
    ...definition,
    server: { ...server, env },
    uses: [...uses, ...unmentioned.map((name) => ({ name, fallback: '' }))],
  };
}

/** Makes a definition every client's. Returns its entry for `mcp.json`, if it has one. */
export function share(conversion: Conversion, shared: Candidate, inputs: Inputs, changes: Change[]): unknown {
  const { tree, findings, source } = conversion.context;
  const { name, server, origin, disabled, isPortable } = shared;
  if (!server) return undefined;
  const cause = disabled ? 'the author disabled it' : whyNotPortable(server, tree);
  if (isPortable && (cause || unlessEmpty(shared.extras))) return undefined;
  changes.push(...inputs.use(shared.uses));
  for (const { key = '', template, place } of valuesOf(server)) {
    if (!isSecretName(key) || !isStandIn(renderTemplate(template))) continue;
    findings.report('stand-in-value', place, `Server ${quote(name)} has text to replace as its ${quote(key)}.`);
  }
  if (cause) {
    const entry = { ...standardEntry(server), disabled: disabled || undefined };
    conversion.settings.servers = { ...conversion.settings.servers, [name]: entry };
    changes.push(dropped(`It is not in ${SERVERS_FILE}, since ${cause}. The plugport settings keep it.`));
    if (!disabled)
      findings.report('server-not-portable', origin, `Server ${quote(name)} has no portable form: ${cause}.`);
    return undefined;
  }

  const entry = portableEntry(server, inputs);
  const names = inputNamesOf(server);
  if (names.length > 0) changes.push(translated(`The plugport settings fill in ${sentenceList(names)}.`));
  if (shared.startsInProject && server.transport === 'stdio')
    changes.push(startNote(shared.view as View, server, source));
  const isValid = isPortable && entryFaults(shared.entry, tree).length === 0;
  const asRead = isValid && serverFromEntry(name, shared.entry as ServerEntry, origin);
  if (asRead && isSameJson(behaviourOf(server), behaviourOf(asRead))) return shared.entry;
  if (changes.length === 0) changes.push(translated(`It is written in ${SERVERS_FILE} as the standard says.`));
  return entry;
}

/** Keeps for one client whatever its definition has beyond the common one. */
function keepForClient(conversion: Conversion, each: Candidate, common?: Server, shared?: Candidate): Change[] {
  const { findings, purpose, adapters, views } = conversion.context;
  const { name, view, server, origin, extras } = each;
  const isSameText = shared !== undefined && isSameJson(origin, shared.origin);
  const agrees =
    isSameText ||
    (server &&
      common &&
      each.disabled === (shared?.disabled ?? common.disabled ?? false) &&
      isSameJson(behaviourOf(server), behaviourOf(common)));
  if (!view) {
    const isLost = !each.isPortable && (!agrees || unlessEmpty(extras));
    return isLost && common ? [translated(`No client reads its definition in ${origin.file}.`)] : [];
  }

  const { label } = view.adapter;
  const isKnown = (key: string) => view.format.servers.knownFields.includes(key);
  const keep = (override: ServerOverride) => {
    const target = conversion.override(view);
    if (unlessEmpty(override))
      target.servers = { ...target.servers, [name]: { ...override, ...own(target.servers, name) } };
  };
  if (!agrees) {
    const isOverruled = purpose === 'extras' && common !== undefined;
    const outcome = isOverruled ? `${SERVERS_FILE} decides` : `${label} keeps its own`;
    const message = `Server ${quote(name)} is defined another way for ${label}; ${outcome}.`;
    if (common) findings.report('manifests-disagree', origin, message);
    const canStayOff = switchesOf(extras, adapters).some(([key]) => isKnown(key));
    if (!isOverruled) keep(each.disabled && !canStayOff ? { omit: true } : { entry: asObject(each.entry) });
    return common ? [translated(`${label} keeps its own definition.`)] : [];
  }

  // A field that no reader of the file knows stays with the first.
  const isAnothers = (key: string) => views.some(({ format }) => format.servers.knownFields.includes(key));
  const fields = filterEntries(extras, (key) => isKnown(key) || (!isAnothers(key) && (each === shared || !isSameText)));
  const startIn = each.startsInProject && purpose !== 'extras' ? 'project' : undefined;
  keep({ startIn, fields: unlessEmpty(fields) });
  if (!unlessEmpty(fields)) return [];
  const note = `Only ${label} gets its ${sentenceList(Object.keys(fields).map(quote))}.`;
  return [restrictingFields(fields).length > 0 ? degraded(note) : translated(note)];
}

function unshared({ context }: Conversion, all: readonly Candidate[]): Change[] {
  const [{ name, cause, origin }] = all as [Candidate];
  if (context.purpose === 'extras' || !cause) return [];
  context.findings.report('server-not-portable', origin, `Server ${quote(name)} has no portable form: ${cause}.`);
  const labels = all.flatMap(({ view }) => view?.adapter.label ?? []);
  const keeper =
    labels.length > 0 ? `The plugport settings keep it for ${sentenceList(labels)}.` : 'No client reads it.';
  return [dropped(`It is not in ${SERVERS_FILE}, since ${cause}. ${keeper}`)];
}

/** Where clients know one server by different names, each goes without the other's. */
function omitTwins(conversion: Conversion, all: readonly Candidate[]): void {
  const views = conversion.context.views.filter(({ shadowed }) => !shadowed);
  const key = ({ server }: Candidate) => server && JSON.stringify(behaviourOf(server));
  for (const view of views.length > 1 || conversion.context.portable ? views : []) {
    const own = all.filter((each) => each.view === view);
    const [names, behaviours] = [new Set(own.map(({ name }) => name)), new Set(own.map(key))];
    for (const twin of all.filter((each) => each.server && !names.has(each.name) && behaviours.has(key(each)))) {
      const override = conversion.override(view);
      override.servers = { ...override.servers, [twin.name]: { omit: true } };
    }
  }
}
