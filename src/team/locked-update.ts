// Updates an entry of the lock file whose plugin is not installed, as on a CI machine.

import type { CandidateReader } from '../install/candidates.js';
import type { ConsentOptions } from '../install/deploy.js';
import { planPlugin, type Wish } from '../install/plan.js';
import { describePlan, type InstalledPlugin } from '../install/report.js';
import type { Session } from '../install/session.js';
import { diagnostic, fails } from '../model/diagnostics/diagnostic.js';
import { diffPlugins } from '../review/diff.js';
import { entryFor, fetchLocked } from './entries.js';
import { type Lock, type LockEntry, projectOf } from './lock-file.js';

export interface LockedUpdate {
  plugin: InstalledPlugin;
  /** Missing when the new version is refused. */
  entry?: LockEntry;
}

export async function planLockedUpdate(
  { adapters, store, policy }: Session,
  reader: CandidateReader,
  lock: Lock,
  name: string,
  latest: Wish,
  { allowWidening, dryRun }: ConsentOptions,
): Promise<LockedUpdate> {
  const old = lock.plugins.get(name) as LockEntry;
  const plan = await planPlugin(store, { ...latest, project: projectOf(lock, old), targets: () => [] }, policy);
  plan.diagnostics = plan.diagnostics.filter(({ code }) => code !== 'no-clients');
  plan.diff = undefined;
  const { plugin } = latest.loaded;
  if (plugin && plan.copy?.digest !== old.digest) {
    const locked = (await fetchLocked(reader, lock, name, old)).candidate?.loaded.plugin;
    plan.diff = locked && diffPlugins(locked, plugin, adapters);
    const cause = plan.diff
      ? 'can do more than the locked one'
      : 'cannot be compared with the locked one, which is gone';
    const refusal = diagnostic('widening-refused', `The new version of ${name} ${cause}.`, {
      hint: plan.diff ? undefined : 'Read it with `plugport inspect`, then pass --allow-widening.',
    });
    if ((plan.diff?.widens ?? true) && !allowWidening && !(dryRun && plan.diff))
      plan.diagnostics.push(dryRun ? { ...refusal, severity: 'warning' } : refusal);
  }
  const described = describePlan(plan);
  const { scope, targets, confine } = old;
  const isTaken = plan.copy !== undefined && !fails(described.diagnostics);
  return {
    plugin: described,
    entry: isTaken && plan.copy ? entryFor(lock, plan.copy, { scope, targets, confine }) : undefined,
  };
}
