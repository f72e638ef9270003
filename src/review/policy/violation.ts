import type { JsonPath } from '../../base/text/json.js';
import type { Place } from '../../model/diagnostics/diagnostic.js';
import type { Policy, Violation } from './model.js';

/** `sentence` says what is wrong; the message adds the rule and its line. */
export function violation(
  policy: Policy,
  at: JsonPath,
  value: string,
  sentence: string,
  hint: string,
  place?: Place,
): Violation {
  const rule = at
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
    .join('')
    .slice(1);
  const message = `${sentence} (rule ${rule}, ${policy.path}:${policy.lineOf(at)}).`;
  return { rule, value, message, hint, place };
}
