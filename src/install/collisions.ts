import { quote, sentenceList } from '../base/text/words.js';
import { DiskTree } from '../base/tree/disk.js';
import { memoryTree } from '../base/tree/tree.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Bundle } from '../model/contract/bundle.js';
import type { Rival, Sighting, Site, UsersOwn } from '../model/contract/installer.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import type { Client } from './client.js';
import { agentOf } from './loose-agents.js';
import { bundleNames, type PartNames, partNames } from './part-names.js';
import type { TargetPlan } from './plan-target.js';

type Contender = Rival & { names: PartNames };

/** The names that the user and other plugins have taken in the client, each with who wins there. */
export function findCollisions(
  client: Client,
  site: Site,
  bundle: Bundle,
  sightings: readonly Sighting[],
): Diagnostic[] {
  const { adapter } = client;
  const ourPlace = sightings.findIndex((sighting) => sighting.ours);
  const ours = { ...site, place: ourPlace < 0 ? sightings.length : ourPlace, names: bundleNames(bundle, adapter) };
  const withPlugins = sightings.flatMap((other, place) => {
    if (other.ours || !other.enabled) return [];
    if (other.name !== site.name) return clashesOf(client, ours, { ...other, place, names: namesOf(other, adapter) });
    const message = `${adapter.label} has another plugin named ${quote(site.name)}${other.folder ? `, in ${other.folder}` : ''}, so it may load both.`;
    return [diagnostic('plugin-loaded-twice', message, { target: adapter.id })];
  });
  const agent = (client.installer?.claims?.(site, bundle) ?? []).flatMap((claim) => agentOf(claim) ?? []);
  const withUser = (client.installer?.usersOwn?.(site) ?? []).flatMap((own) =>
    clashesWithUser(adapter, { ...ours, names: { ...ours.names, agent } }, own),
  );
  return [...withPlugins, ...withUser];
}

function clashesWithUser(
  { label, id }: Adapter,
  ours: { name: string; names: Record<UsersOwn['kind'], string[]> },
  { kind, path, names, winner }: UsersOwn,
): Diagnostic[] {
  const shared = ours.names[kind].filter((name) => names.includes(name));
  if (shared.length === 0) return [];
  const verdict = winner
    ? `${label} uses only ${winner === 'user' ? 'yours' : `that of ${ours.name}`}.`
    : `Which one ${label} uses is not known.`;
  const message = `${ours.name} has the ${named(kind, shared)}, and so have you, in ${path}. ${verdict}`;
  return [diagnostic('name-collision', message, { target: id, hint: 'To have both, rename yours.' })];
}

function named(kind: string, names: readonly string[]): string {
  return `${kind}${names.length > 1 ? 's' : ''} ${sentenceList(names.map(quote))}`;
}

/** Adds the collisions between plugins that one run brings into a client, which no survey can show yet. */
export function noteCollisionsAmong(plans: readonly TargetPlan[]): void {
  const arrived = new Map<string, Contender[]>();
  for (const { client, site, bundle, change, diagnostics } of plans) {
    if (!bundle || !change?.fresh || !client.installer) continue;
    const earlier = arrived.get(client.adapter.id) ?? [];
    const ours = { ...site, place: earlier.length, names: bundleNames(bundle, client.adapter) };
    diagnostics.push(...earlier.flatMap((theirs) => clashesOf(client, ours, theirs)));
    arrived.set(client.adapter.id, [...earlier, ours]);
  }
}

function clashesOf({ adapter, installer }: Client, ours: Contender, theirs: Contender): Diagnostic[] {
  const { label, id: target } = adapter;
  return (['skill', 'server'] as const).flatMap((kind) => {
    const shared = ours.names[kind].filter((name) => theirs.names[kind].includes(name));
    if (shared.length === 0) return [];
    const taken = `${ours.name} and ${theirs.name} both have the ${named(kind, shared)}.`;
    const precedence = installer?.clashes?.[kind];
    if (precedence === 'keeps-both')
      return [diagnostic('name-shared', `${taken} ${label} keeps both, each under its plugin's name.`, { target })];
    const verdict = precedence
      ? `${label} uses that of ${(precedence(ours, theirs) ? ours : theirs).name}.`
      : `Which one ${label} uses is not known.`;
    return [diagnostic('name-collision', `${taken} ${verdict}`, { target })];
  });
}

function namesOf({ folder }: Sighting, adapter: Adapter): PartNames {
  try {
    return partNames(folder === undefined ? memoryTree(new Map()) : new DiskTree(folder), adapter);
  } catch {
    // The client cannot load a folder that is gone or unreadable either.
    return { skill: [], server: [] };
  }
}
