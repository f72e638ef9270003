import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { explainError } from '../model/diagnostics/error.js';
import type { LoadedPlugin } from '../read/load.js';
import { type Enforcing, judge } from '../review/policy/enforce.js';
import { loadPolicy } from '../review/policy/load.js';
import type { Receipt } from './receipt.js';

/** Judges a version by the policy that the plugin was installed under, as that file reads today. */
export function checkRememberedPolicy(
  { name, policy: path }: Receipt,
  loaded: LoadedPlugin,
  enforcing: Enforcing,
  code: 'policy-violation' | 'policy-not-enforced',
): Diagnostic[] {
  if (path === undefined) return [];
  try {
    const policy = loadPolicy(enforcing.adapters, path);
    const violations = policy ? judge(policy, loaded, enforcing).violations : [];
    return violations.map(({ message }) =>
      diagnostic(code, `${name} breaks the policy that it was installed under. ${message}`),
    );
  } catch (error) {
    const message = `${name} cannot be checked against the policy that it was installed under. ${explainError(error).message}`;
    return [diagnostic('policy-not-enforced', message, { hint: 'Restore the file, or name another with --policy.' })];
  }
}
