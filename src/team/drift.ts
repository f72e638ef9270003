import { sentenceList } from '../base/text/words.js';
import { type PluginPlan, planPlugin } from '../install/plan.js';
import type { Session } from '../install/session.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import type { Assignment } from './assignments.js';
import type { Leftover } from './leftovers.js';
import type { Lock } from './lock-file.js';
import { conflictOver } from './other-locks.js';
import { keptCandidate, wishFor } from './sync-plan.js';

const drift = (message: string) => diagnostic('lock-drift', message);

/** How this machine differs from the lock. It fetches nothing, and starts no client. */
export async function findLockDrift(
  { store, policy }: Session,
  lock: Lock,
  assignments: readonly Assignment[],
  leftovers: readonly Leftover[],
): Promise<Diagnostic[]> {
  const found: Diagnostic[] = [];
  for (const assignment of assignments.filter(({ targets }) => targets.length > 0)) {
    const { name, entry, receipt } = assignment;
    const kept = receipt?.copies[0]?.digest === entry.digest && keptCandidate(lock, assignment);
    const wish = kept && wishFor(lock, assignment, kept);
    if (!receipt) found.push(drift(`${name} is locked, and not installed.`));
    else if (!wish)
      found.push(
        conflictOver(lock, receipt, entry.digest) ??
          drift(`${name} is installed in another version than the locked one.`),
      );
    else if (wish.targets?.([]).length) found.push(...driftIn(await planPlugin(store, wish, policy)));
  }
  const unlisted = leftovers.filter(({ targets }) => targets.length > 0);
  return [
    ...found,
    ...unlisted.map(({ receipt, targets }) =>
      drift(`${receipt.name} is no longer locked for ${sentenceList(targets)}, and is still there.`),
    ),
  ];
}

function driftIn({ receipt, targets, loaded }: PluginPlan): Diagnostic[] {
  const differing = targets.filter(({ change }) => change).map(({ client }) => client.adapter.label);
  const violations = loaded?.findings.list().filter(({ code }) => code === 'policy-violation') ?? [];
  return [
    ...(differing.length > 0 ? [drift(`${receipt.name} is missing or changed in ${sentenceList(differing)}.`)] : []),
    ...targets.flatMap(({ diagnostics }) => diagnostics.filter(({ severity }) => severity === 'error')),
    ...violations.map(({ message, hint }) => diagnostic('policy-violation', message, { hint })),
  ];
}
