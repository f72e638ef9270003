import { own } from '../../base/text/json.js';
import { quote, sentenceList, unusedName } from '../../base/text/words.js';
import type { ClientServer } from '../../model/contract/client-server.js';
import type { Draft } from '../../model/contract/draft.js';
import { within } from '../../model/diagnostics/diagnostic.js';
import { type Change, cosmeticLoss, degraded, dropped, translated } from '../../model/ledger.js';
import { referencesOf } from '../../model/references.js';
import { adapterFor } from '../../model/registry.js';
import type { Server } from '../../model/server.js';
import { restrictingFields, type ServerOverride } from '../../model/settings.js';
import { MANIFEST_FILE, SERVERS_FILE } from '../../model/standard.js';
import { confinableOverride } from './confinable-override.js';
import { Delivery } from './inputs.js';
import { Launchers } from './launchers.js';
import { planOAuth } from './oauth.js';
import { planRemote } from './remote.js';
import { planStdio } from './stdio.js';

/** What planning one server works with. */
export interface Planning {
  draft: Draft;
  override: ServerOverride;
  delivery: Delivery;
  launchers: Launchers;
  /** What has happened to the server so far. */
  changes: Change[];
}

export function emitServers(draft: Draft): void {
  const { plugin, layout, label } = draft;
  const [delivery, launchers] = [new Delivery(draft), new Launchers(draft)];
  const names = new Set(plugin.servers.map(({ name }) => name));
  const taken = new Set([...names, ...Object.keys(draft.override.servers ?? {})]);
  const urls = new Map<string, string>();

  for (const server of plugin.servers) {
    const written = own(draft.override.servers, server.name) ?? {};
    const { override, changes } = draft.context.confinedAt
      ? confinableOverride(draft, server, written)
      : { override: written, changes: [] };
    if (override.entry && !layout.portable) continue;
    const whyAbsent = reasonToOmit(draft, server, override);
    if (whyAbsent && override.fields && !override.omit && layout.portable && !layout.whole) {
      // The author set it up for this client, whose own layout can list it switched off.
      draft.record('server', server.name, [dropped(whyAbsent, server.origin)]);
      continue;
    }
    if (whyAbsent) {
      draft.ledger.push(cosmeticLoss('server', server.name, whyAbsent));
      continue;
    }
    const planning: Planning = { draft, override, delivery, launchers, changes };
    const planned = plan(planning, server);
    if (planned && 'url' in planned && draft.traits.uniqueUrls) {
      const first = urls.get(planned.url);
      const place = within(server.origin, 'url');
      if (first === undefined) urls.set(planned.url, server.name);
      else changes.push(degraded(`${label} loads one server for a URL, and ${quote(first)} has this one.`, place));
    }
    const named = planned && withLegalName(planning, planned, taken);
    if (named) draft.servers.push(named);
    draft.record(
      'server',
      server.name,
      changes.length > 0 || layout.portable ? changes : [translated(`Written in ${label}'s own format.`)],
      named && named.name !== server.name ? { kind: 'server', name: named.name } : undefined,
    );
  }
  emitOwnEntries(draft, names);
  launchers.write();
  delivery.record();
}

function reasonToOmit({ traits, layout }: Draft, server: Server, override: ServerOverride): string | undefined {
  if (override.omit) return 'The settings omit it for this target.';
  const canStayOff = traits.disabledFields && !layout.portable;
  return server.disabled && !canStayOff
    ? 'The author disabled it, and here it could not stay switched off.'
    : undefined;
}

function plan(planning: Planning, server: Server): ClientServer | undefined {
  const { draft, override, changes } = planning;
  const { traits, layout, label } = draft;
  const support = traits.transports[server.transport];
  const limit = draft.context.adapter.serverLimit?.(server, draft.plugin);
  if (limit) changes.push({ place: server.origin, ...limit });
  if (support === false) {
    const scope = layout.portable ? ' for a portable package' : '';
    changes.push(dropped(`${label} has no ${server.transport} transport${scope}.`, within(server.origin, 'type')));
  }
  if (layout.whole && !server.portable)
    changes.push(dropped('It has no portable form; the plugport settings keep it.', server.origin));
  if (changes.some(({ outcome }) => outcome === 'dropped')) return undefined;
  if (typeof support === 'string') changes.push(translated(support));

  const planned = server.transport === 'stdio' ? planStdio(planning, server) : planRemote(planning, server);
  if (!planned) return undefined;
  changes.push(...othersRestrictions(planning, server));
  const oauth = planOAuth(planning, server);
  if (layout.portable) {
    const lost = override.entry ? ['its own definition'] : Object.keys(override.fields ?? {}).map(quote);
    if (lost.length > 0)
      changes.push(degraded(`The portable layout has no place for ${sentenceList(lost)}.`, server.origin));
    return planned;
  }
  for (const { path, place } of referencesOf(server)) {
    const isGone =
      path === MANIFEST_FILE || path === SERVERS_FILE || (draft.plugin.files.has(path) && !draft.files.has(path));
    if (isGone) changes.push(degraded(`It refers to ${path}, which this layout does not hold as it was.`, place));
  }
  return { ...planned, fields: { ...(server.disabled && traits.disabledFields), ...oauth, ...override.fields } };
}

/** Limits and sign-in settings that the author wrote for other clients only. */
function othersRestrictions({ draft, override }: Planning, { name, origin }: Server): Change[] {
  if (draft.layout.whole || override.entry || restrictingFields(override.fields).length > 0) return [];
  const { overrides, oauth } = draft.plugin.settings;
  const signsIn = (field: string) => /oauth|^auth$/i.test(field);
  return draft.context.adapters.flatMap(({ id, label }) => {
    const written = restrictingFields(own(overrides?.[id]?.servers, name)?.fields);
    const fields = written.filter((field) => !signsIn(field) || !own(oauth, name));
    const remedy = fields.some(signsIn) ? ' The "oauth" setting is for every client.' : '';
    const reason = `Only ${label} gets its ${sentenceList(fields.map(quote))}.${remedy}`;
    return fields.length > 0 ? [degraded(reason, origin)] : [];
  });
}

const ROOM_FOR_NUMBER = '-999'.length;

function withLegalName({ draft, changes }: Planning, server: ClientServer, taken: Set<string>): ClientServer {
  const { illegalInServerName, longestServerName: longest = Infinity } = draft.traits;
  const legal = illegalInServerName ? server.name.replace(illegalInServerName, '-') || 'server' : server.name;
  if (legal === server.name && legal.length <= longest) return server;
  const name = unusedName(legal.slice(0, longest - ROOM_FOR_NUMBER), (candidate) => taken.has(candidate));
  taken.add(name);
  draft.patched = true;
  changes.push(translated(`It is named ${quote(name)}, since ${draft.label} does not take its name.`));
  return { ...server, name };
}

/** Servers that the settings define whole, in one client's own syntax. */
function emitOwnEntries(draft: Draft, shared: ReadonlySet<string>): void {
  const { plugin, layout, context } = draft;
  const recorded = new Set(shared);
  for (const [name, { entry }] of Object.entries(draft.override.servers ?? {})) {
    if (!entry || layout.portable || draft.ledger.some((each) => each.kind === 'server' && each.name === name))
      continue;
    draft.servers.push({ name, transport: 'verbatim', fields: entry });
    draft.record('server', name);
    recorded.add(name);
  }
  for (const [target, { servers = {} }] of Object.entries(plugin.settings.overrides ?? {})) {
    for (const [name, { entry }] of Object.entries(servers)) {
      if (!entry || recorded.has(name)) continue;
      recorded.add(name);
      const label = adapterFor(context.adapters, target)?.label;
      draft.record('server', name, [dropped(`It is defined only in ${label}'s own format.`)]);
    }
  }
}
