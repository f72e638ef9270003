import type { Adapter } from '../../../model/contract/adapter.js';
import type { Bundle } from '../../../model/contract/bundle.js';
import type { Listed, ProbedPlugin } from '../../../model/contract/probe.js';
import type { Traits } from '../../../model/contract/traits.js';
import { isStandIn, type LedgerEntry, type LedgerKind } from '../../../model/ledger.js';
import type { Plugin } from '../../../model/plugin.js';
import { planLanguageServers } from '../../language-servers.js';
import { listedFor } from '../../probe/listing.js';
import { planTurn } from '../../turn/plan.js';
import type { Evidence } from '../evidence.js';
import type { PartResult, Route } from '../file.js';
import type { Standalone } from './standalone.js';

/** One plugin in one client by one route: all that is known before the client runs. */
export interface Case {
  route: Route;
  adapter: Adapter;
  plugin: Plugin;
  bundle: Bundle;
  standalone: readonly Standalone[];
  evidence: Evidence;
  /** The keys of the parts whose files do not parse. */
  unreadable?: readonly string[];
}

export type Verdict = Pick<PartResult, 'result' | 'detail' | 'limit'>;

const TESTED_KINDS: readonly LedgerKind[] = ['skill', 'server', 'command', 'agent', 'hook', 'rule', 'lsp'];

/** The ledger has every part, so it gives the rows of both routes. */
export function partsOf({ ledger }: Bundle): LedgerEntry[] {
  return TESTED_KINDS.flatMap((kind) => ledger.filter((entry) => entry.kind === kind && !isStandIn(entry)));
}

/** The traits of the loader that the route goes through. Natively, a client may have none. */
export function traitsOf({ route, adapter, bundle }: Case): Traits | undefined {
  return adapter.layouts.find(({ id, portable }) => (route === 'native' ? portable : id === bundle.layout))?.traits;
}

export function standaloneOf({ standalone }: Case, name: string): Standalone | undefined {
  return standalone.find(({ server }) => server.name === name);
}

/** The plugin as a probe is told of it. */
export function probedPlugin(testCase: Case, folder: string): ProbedPlugin {
  const { route, plugin, bundle, standalone } = testCase;
  const isGiven = (entry: LedgerEntry) =>
    route === 'native' ? isPortable(plugin, entry) : entry.outcome !== 'dropped';
  const given = (kind: LedgerKind) => bundle.ledger.filter((entry) => entry.kind === kind && isGiven(entry));
  const inClient = (entry: LedgerEntry) => nameInClient(testCase, entry);
  const hangs = ({ name }: LedgerEntry) => standalone.some(({ server, hangs }) => hangs && server.name === name);
  return {
    name: pluginName(testCase),
    folder,
    skills: given('skill').map(inClient),
    servers: given('server').map(inClient),
    hanging: given('server').filter(hangs).map(inClient),
    parts: route === 'plugport' ? planTurn(bundle) : undefined,
    languageServers: route === 'plugport' ? planLanguageServers(testCase.adapter, bundle) : undefined,
  };
}

const pluginName = ({ route, plugin, bundle }: Case) => (route === 'native' ? plugin.manifest.name : bundle.name);

function nameInClient({ route }: Case, { name, as }: LedgerEntry): string {
  return (route === 'plugport' && as?.name) || name;
}

/** Whether it is a valid skill or server of the portable package. */
export function isPortable({ skills, servers }: Plugin, { kind, name }: LedgerEntry): boolean {
  return kind === 'skill'
    ? skills.some((skill) => skill.name === name)
    : kind === 'server' && servers.some((server) => server.name === name && server.portable);
}

export const NOT_PORTABLE: Verdict = { result: 'unsupported', detail: 'It is no portable part.' };

/** The client's own entry for a part. */
export function listingOf<T extends Listed>(
  testCase: Case,
  entry: LedgerEntry,
  listing: readonly T[] | undefined,
): T | undefined {
  return listedFor(pluginName(testCase), listing).find(({ name }) => name === nameInClient(testCase, entry));
}

/** The programs that the bundle's hooks start by name, which must be reachable inside the sandbox. */
export function hookPrograms({ carried }: Bundle): string[] {
  return carried.flatMap(
    ({ part }) => (part.kind === 'hook' && /^[\w.-]+(?=\s|$)/.exec(part.command ?? '')?.[0]) || [],
  );
}
