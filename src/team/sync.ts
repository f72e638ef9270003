import { uniqueBy } from '../base/lists.js';
import { report } from '../emit/report.js';
import { withCandidates } from '../install/candidates.js';
import { clientsFor, namedTargets } from '../install/client.js';
import { planMoves } from '../install/departed.js';
import { type ConsentOptions, deploy } from '../install/deploy.js';
import { foundClients } from '../install/found-clients.js';
import type { InstalledPlugin, InstallReport } from '../install/report.js';
import { type ChangeOptions, startChange } from '../install/session.js';
import type { Adapter } from '../model/contract/adapter.js';
import { diagnostic, fails } from '../model/diagnostics/diagnostic.js';
import { idsOf } from '../model/registry.js';
import { assign } from './assignments.js';
import { findLockDrift } from './drift.js';
import { findLeftovers } from './leftovers.js';
import { assertKnownTargets, policyOf, readLock } from './lock-file.js';
import type { Stamp } from './stamp.js';
import { gatherWishes, planSync } from './sync-plan.js';
import { watchedFor } from './watched.js';

export interface SyncOptions extends ConsentOptions, Omit<ChangeOptions, 'scope'> {
  /** By default, and for `all`, the clients that are found. */
  targets?: readonly string[];
  /** Change nothing, and fail when this machine differs from the lock file. */
  check?: boolean;
}

const isNews = ({ targets, diagnostics }: InstalledPlugin) =>
  fails(diagnostics) || Object.values(targets).some(({ changed }) => changed);

/** Reports only the plugins that change or fail. */
export async function syncWith(
  adapters: readonly Adapter[],
  path: string,
  stamp: Stamp,
  options: SyncOptions,
): Promise<InstallReport> {
  const { targets = ['all'], check, dryRun } = options;
  const named = namedTargets(adapters, targets);
  const lock = readLock(path);
  assertKnownTargets(lock, idsOf(adapters));
  const session = await startChange(adapters, { ...options, dryRun: dryRun || check }, policyOf(lock));
  const { store, policy, diagnostics } = session;
  const only = targets.includes('all') ? undefined : named;
  const found = only ? [] : await foundClients(adapters, store.machine, policy);
  const clients = uniqueBy([...found, ...(await clientsFor(adapters, named))], ({ adapter }) => adapter.id);

  if (clients.length === 0 && lock.plugins.size > 0) diagnostics.push(diagnostic('no-clients', 'No client was found.'));
  const assignments = assign(store, lock, clients);
  const remarks = uniqueBy(
    assignments.flatMap((each) => each.diagnostics),
    ({ message }) => message,
  );
  diagnostics.push(...remarks);
  if (check)
    return report(
      'sync',
      [],
      [...diagnostics, ...(await findLockDrift(session, lock, assignments, findLeftovers(store, lock, only)))],
    );

  const result = await withCandidates(session, async (reader): Promise<InstallReport> => {
    const { wishes, diagnostics: faults } = await gatherWishes(reader, lock, assignments, options.onProgress);
    diagnostics.push(...faults);
    if (faults.some(({ code }) => code === 'lock-mismatch')) return report('sync', [], diagnostics);
    const onPlan = (plan: InstallReport) => options.onPlan?.({ ...plan, plugins: plan.plugins.filter(isNews) });
    const moves = await deploy('sync', session, () => planMoves(store, lock.project), options);
    if (moves.plugins.some((plugin) => fails(plugin.diagnostics))) return moves;
    return deploy('sync', session, () => planSync(session, lock, wishes, only), { ...options, onPlan });
  });
  // Another project's lock file is not among what is watched.
  const isSettled = result.ok && !dryRun && remarks.every(({ code }) => code !== 'lock-conflict');
  if (isSettled) stamp.write(await watchedFor(session, lock), remarks);
  return { ...result, plugins: result.plugins.filter(isNews) };
}
