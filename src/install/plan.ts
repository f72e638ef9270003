import { resolve } from 'node:path';
import { unique } from '../base/lists.js';
import { isSameJson } from '../base/text/json.js';
import { slug } from '../base/text/words.js';
import { pluginDigest } from '../emit/emit.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import type { LoadedPlugin } from '../read/load.js';
import type { PluginDiff } from '../review/diff/model.js';
import { diffPlugins } from '../review/diff.js';
import type { CapabilityPlan } from '../review/plan/model.js';
import { capabilityPlan } from '../review/plan.js';
import { enforcePolicy } from '../review/policy/enforce.js';
import type { Policy } from '../review/policy/model.js';
import { originText } from '../source/open.js';
import { clientsFor } from './client.js';
import { chooseGrant } from './confinement.js';
import { type Placing, planPlacement, type TargetPlan } from './plan-target.js';
import { type Copy, copyIn, fullOrigin, type Receipt, sortTargets } from './receipt.js';
import { checkRememberedPolicy } from './remembered-policy.js';
import type { Installation, Store } from './store.js';

/** A version of a plugin, and where it should go. */
export interface Wish extends Pick<Placing, 'launcher' | 'settingsFiles' | 'force'> {
  loaded: LoadedPlugin;
  source: Pick<Copy, 'origin' | 'folder' | 'reopen'>;
  project?: string;
  /** Picks the targets, given those that have the plugin. By default it is those. */
  targets?(placed: readonly string[]): string[];
  /** The version was agreed to before, so what it can do needs no new consent. */
  isKnown?: boolean;
  /** By default, the plugin stays as it is. */
  confine?: boolean;
  /** The lock file that lists it. */
  lock?: string;
}

export interface PluginPlan {
  loaded?: LoadedPlugin;
  installation: Installation;
  /** As it was read, or empty. */
  receipt: Receipt;
  copy?: Copy;
  targets: TargetPlan[];
  capabilities?: CapabilityPlan;
  /** From the installed version. */
  diff?: PluginDiff;
  /** It can do more than the installed version, and no approval covers that. */
  widens?: boolean;
  /** The file of the policy that it has passed. */
  policy?: string;
  /** In place of the receipt's, when they have moved. */
  placements?: Receipt['placements'];
  /** What the receipt's `locks` become. */
  locks?: Receipt['locks'];
  diagnostics: Diagnostic[];
}

export const emptyReceipt = (name: string, project?: string): Receipt => ({
  name,
  project,
  copies: [],
  placements: {},
  pending: {},
});

export async function planPlugin(store: Store, wish: Wish, policy?: Policy): Promise<PluginPlan> {
  const { adapters } = store;
  const { loaded, source, project } = wish;
  const { plugin, name } = loaded;
  const installation = store.installation(plugin ? name : slug(name, 'rejected'), project);
  const receipt = installation.read() ?? emptyReceipt(name, project);
  const planned: PluginPlan = { loaded, installation, receipt, targets: [], diagnostics: [] };
  if (!plugin) return planned;

  const [current] = receipt.copies;
  const digest = pluginDigest(plugin);
  const storedAt = copyIn(receipt, digest)?.storedAt ?? new Date().toISOString();
  const extras = plugin.absorbed && { settings: plugin.settings, absorbed: [...plugin.absorbed] };
  const copy: Copy = { digest, version: plugin.manifest.version, ...source, extras, storedAt };
  const { known, unknown } = sortTargets(adapters, receipt);
  const placed = known.filter((id) => receipt.placements[id]);
  const granting = chooseGrant(store, receipt, policy, wish.confine);
  const regranted = placed.filter((id) => granting.regranted.includes(id));
  const clients = await clientsFor(adapters, [...(wish.targets?.(placed) ?? placed), ...regranted]);
  const capabilities = capabilityPlan(plugin, adapters, source.origin);
  const isOtherVersion = current !== undefined && current.digest !== digest;
  const replaced = isOtherVersion ? installation.load(current)?.plugin : undefined;
  const diff = replaced && diffPlugins(replaced, plugin, adapters);

  const targets = clients.map(({ adapter }) => adapter.id);
  const undone = wish.isKnown && isOtherVersion ? current : undefined;
  const isKept = loaded.root === installation.copyFolder(digest);
  const origin = isKept ? fullOrigin(source) : source.origin;
  const enforcing = { adapters, origin, isKept, targets, plan: capabilities, undone };
  const verdict = policy && enforcePolicy(policy, loaded, enforcing);
  // With no intact copy to compare with, any other version may widen.
  const isWider = isOtherVersion && (diff?.widens ?? true) && !wish.isKnown;
  // A policy that came with a repository gives no consent, and takes no grant's place unasked.
  const widens = policy?.isFromLock
    ? isWider || regranted.some((id) => receipt.placements[id]?.confinement)
    : isWider && !verdict?.approval;
  if (verdict?.ok === false) return { ...planned, copy, capabilities, diff };

  const force = wish.force || (current?.digest === digest && !installation.load(copy));
  const placing: Placing = { ...wish, installation, receipt, plugin, capabilities, force, grantFor: granting.grantFor };
  const plans = clients.map((client) => planPlacement(placing, client));
  const diagnostics =
    clients.length + unknown.length === 0
      ? [diagnostic('no-clients', `No client that ${name} can go into${project ? ' for one project' : ''} was found.`)]
      : unknown;
  diagnostics.push(...granting.diagnostics);
  if (!policy || (policy.isFromLock && receipt.policy !== resolve(policy.path)))
    diagnostics.push(...checkRememberedPolicy(receipt, loaded, enforcing, 'policy-not-enforced'));
  if (current && !wish.isKnown && current.origin.location !== source.origin.location) {
    const [before, now] = [current.origin, source.origin].map(originText);
    diagnostics.push(diagnostic('source-changed', `${name} came from ${before}, and now comes from ${now}.`));
  }
  const policyFile = policy && resolve(policy.path);
  const locks = wish.lock === undefined ? undefined : withLock(receipt, wish.lock, targets);
  return { ...planned, copy, targets: plans, capabilities, diff, widens, policy: policyFile, locks, diagnostics };
}

/** A client that had the plugin for no lock file's sake is not this one's to take it from. */
function withLock({ locks = {}, placements }: Receipt, lock: string, targets: readonly string[]): Receipt['locks'] {
  const locked = Object.values(locks).flat();
  const brought = targets.filter((id) => !placements[id] || locked.includes(id));
  return { ...locks, [lock]: unique([...(locks[lock] ?? []), ...brought]).sort() };
}

export function changesClients({ targets }: PluginPlan): boolean {
  return targets.some(({ change }) => change);
}

/** The same content from a new commit or place, or under another policy, changes only the receipt. */
export function changesAnything(plan: PluginPlan): boolean {
  const [current] = plan.receipt.copies;
  const isSameContent = plan.targets.length > 0 && current !== undefined && current.digest === plan.copy?.digest;
  const hasNewPolicy = plan.policy !== undefined && plan.policy !== plan.receipt.policy;
  const hasNewLocks =
    current !== undefined && plan.locks !== undefined && !isSameJson(plan.locks, plan.receipt.locks ?? {});
  return (isSameContent && (hasNewPolicy || !isSameJson(current, plan.copy))) || hasNewLocks || changesClients(plan);
}
