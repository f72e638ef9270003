// A project's folder can be moved or deleted while a plugin is installed for it.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mapValues } from '../base/text/json.js';
import { pathWithin } from '../base/tree/disk.js';
import type { Claim } from '../model/contract/installer.js';
import { asWarning } from '../model/diagnostics/diagnostic.js';
import { standingOf } from './claims.js';
import { clientsFor } from './client.js';
import type { PluginPlan } from './plan.js';
import { planRemoval } from './plan-target.js';
import { type Placement, type Receipt, sortTargets } from './receipt.js';
import { siteFor } from './site.js';
import type { Store } from './store.js';

export const hasDeparted = ({ project }: Receipt) => project !== undefined && !existsSync(project);

/** Takes a departed project's plugin out of the clients. What it wrote in the project is looked for in `movedTo`. */
export async function planDeparture(
  store: Store,
  receipt: Receipt,
  movedTo?: string,
): Promise<PluginPlan & { hasMoved: boolean }> {
  const installation = store.installation(receipt.name, receipt.project);
  const moved = (claim: Claim): Claim => {
    const inside = movedTo && pathWithin(receipt.project as string, claim.path);
    return inside ? { ...claim, path: join(movedTo, inside) } : claim;
  };
  const placements = mapValues(receipt.placements, (placement) => ({
    ...placement,
    claims: placement.claims.map(moved),
  }));
  const clients = await clientsFor(
    store.adapters,
    sortTargets(store.adapters, receipt).known.filter((id) => placements[id]),
  );
  let hasMoved = false;
  const targets = clients.map((client) => {
    const placement = placements[client.adapter.id] as Placement;
    const site = siteFor(installation, receipt.project, client, placement);
    const isThere = (claim: Claim) =>
      pathWithin(movedTo ?? site.folder, claim.path) !== undefined && standingOf(claim, site) === 'held';
    hasMoved ||= placement.claims.some(isThere);
    const removal = planRemoval({ installation, receipt }, client, placement, false);
    // A client may refuse to act on a project that is gone.
    return {
      ...removal,
      change: { enabled: true, fresh: false, force: true },
      diagnostics: removal.diagnostics.map(asWarning),
    };
  });
  return { installation, receipt, placements, targets, diagnostics: [], hasMoved };
}

/** The removals for the projects that have moved to this folder, whose entries in it would load each plugin twice. */
export async function planMoves(store: Store, project: string): Promise<PluginPlan[]> {
  const plans = await Promise.all(
    store
      .receipts()
      .filter(hasDeparted)
      .map((receipt) => planDeparture(store, receipt, project)),
  );
  return plans.filter(({ hasMoved }) => hasMoved);
}
