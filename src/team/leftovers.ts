import { clientsFor } from '../install/client.js';
import type { PluginPlan } from '../install/plan.js';
import { planRemoval } from '../install/plan-target.js';
import { type Placement, type Receipt, sortTargets } from '../install/receipt.js';
import type { Store } from '../install/store.js';
import { type Lock, projectOf } from './lock-file.js';
import { otherLocks } from './other-locks.js';

/** What a lock file brought to this machine, and no longer lists. */
export interface Leftover {
  receipt: Receipt;
  /** The clients that it leaves. Those that the user or another lock file wants it in are not among them. */
  targets: string[];
  locks: Receipt['locks'];
}

/** With `only`, the other clients are left for a later run. */
export function findLeftovers(store: Store, lock: Lock, only?: readonly string[]): Leftover[] {
  return store.receipts().flatMap((receipt) => {
    const { [lock.path]: brought, ...locks } = receipt.locks ?? {};
    if (!brought) return [];
    const entry = lock.plugins.get(receipt.name);
    const isListed = entry !== undefined && projectOf(lock, entry) === receipt.project;
    const released = brought.filter(
      (id) => !(isListed && (entry.targets?.includes(id) ?? true)) && (only?.includes(id) ?? true),
    );
    if (isListed && released.length === 0) return [];

    const kept = brought.filter((id) => !released.includes(id));
    const wantedElsewhere = otherLocks(lock, receipt).flatMap(({ path }) => locks[path] ?? []);
    const { known } = sortTargets(store.adapters, receipt);
    const targets = released.filter((id) => known.includes(id) && !wantedElsewhere.includes(id));
    return { receipt, targets, locks: isListed || kept.length > 0 ? { ...locks, [lock.path]: kept } : locks };
  });
}

export async function planLeftover(
  store: Store,
  lock: Lock,
  { receipt, targets, locks }: Leftover,
): Promise<PluginPlan> {
  const installation = store.installation(receipt.name, receipt.project);
  const placementIn = (id: string) => (receipt.placements[id] ?? receipt.pending[id]?.to) as Placement;
  const removals = (await clientsFor(store.adapters, targets)).map((client) =>
    planRemoval({ installation, receipt }, client, placementIn(client.adapter.id), false),
  );
  // The lock file stays answerable for a client until the plugin has really left it.
  const answerable =
    targets.length > 0 ? { ...locks, [lock.path]: [...(locks?.[lock.path] ?? []), ...targets] } : locks;
  return { installation, receipt, targets: removals, locks: answerable, diagnostics: [] };
}
