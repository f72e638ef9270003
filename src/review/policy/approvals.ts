import type { CapabilityPlan } from '../plan/model.js';
import type { Approval, Policy, Violation } from './model.js';
import { violation } from './violation.js';

/** An installed version that is being undone. */
export interface Undone {
  digest: string;
}

/** The approval that covers this content, or what is wrong when the policy wants one and none does. */
export function checkApprovals(
  policy: Policy,
  { name, version, digest }: CapabilityPlan,
  undone?: Undone,
): { approval?: Approval; violation?: Violation } {
  const { approvals = [] } = policy;
  const today = new Date().toISOString().slice(0, 10);
  const named = approvals.filter(({ plugin }) => plugin === name);
  const pinning = named.filter((approval) => approval.digest === digest);
  const approval = pinning.find(({ expires = today }) => expires >= today);
  if (approval) return { approval };

  // A way back is most needed when an approval has run out, so expiry does not close it.
  const wayBack = named.find((each) => each.digest === undone?.digest && each.rollback !== undefined);
  if (wayBack && wayBack.rollback === version) return {};

  const broken = (culprit: Approval, key: keyof Approval, message: string, hint: string) => ({
    violation: violation(policy, ['approvals', approvals.indexOf(culprit), key], digest, message, hint),
  });
  const approve = `Review it, then approve the digest ${digest}.`;
  if (wayBack) {
    const message = `${name} may be rolled back to ${wayBack.rollback}, and the previous copy is ${version ?? 'unversioned'}`;
    return broken(wayBack, 'rollback', message, approve);
  }
  const expired = pinning.at(-1);
  if (expired) {
    const rollback = expired.rollback ? `, or roll back to ${expired.rollback}` : '';
    return broken(
      expired,
      'expires',
      `The approval of ${name} by ${expired.reviewer} expired on ${expired.expires}`,
      `Have it renewed${rollback}.`,
    );
  }
  const other = named.at(-1);
  if (other) return broken(other, 'digest', `The content of ${name} is not what ${other.reviewer} approved`, approve);

  // Otherwise a new name would be enough to escape a pinned digest.
  if (!(policy.require?.approval ?? policy.approvals !== undefined)) return {};
  const at = policy.require?.approval ? ['require', 'approval'] : ['approvals'];
  return { violation: violation(policy, at, digest, `${name} has no approval`, approve) };
}
