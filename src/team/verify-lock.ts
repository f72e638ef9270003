import { withCandidates } from '../install/candidates.js';
import { policyFor } from '../install/session.js';
import type { Adapter } from '../model/contract/adapter.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { idsOf } from '../model/registry.js';
import { judge } from '../review/policy/enforce.js';
import { fetchLocked } from './entries.js';
import { assertKnownTargets, type Lock, policyOf } from './lock-file.js';

/** Fetches each plugin of a lock file anew, and judges it. It needs no client, and reads no receipt. */
export function verifyLock(
  adapters: readonly Adapter[],
  lock: Lock,
  options: { policy?: string },
): Promise<Diagnostic[]> {
  assertKnownTargets(lock, idsOf(adapters));
  const policy = policyFor(adapters, options, policyOf(lock));
  return withCandidates({ adapters, policy }, async (reader) => {
    const faults: Diagnostic[] = [];
    for (const [name, entry] of lock.plugins) {
      const { candidate, diagnostics } = await fetchLocked(reader, lock, name, entry);
      const enforcing = { adapters, origin: candidate?.source.origin, targets: entry.targets };
      const violations = candidate && policy ? judge(policy, candidate.loaded, enforcing).violations : [];
      faults.push(
        ...diagnostics,
        ...violations.map(({ message, hint }) => diagnostic('policy-violation', `${name}: ${message}`, { hint })),
      );
    }
    return faults;
  });
}
