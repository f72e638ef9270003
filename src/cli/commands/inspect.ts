import { printable } from '../../base/text/printable.js';
import { count } from '../../base/text/words.js';
import { type InspectedPlugin, type InspectReport, inspect } from '../../commands/inspect.js';
import { fails } from '../../model/diagnostics/diagnostic.js';
import type { Run } from '../command.js';
import { renderDiagnostics } from '../render/diagnostics.js';
import { renderPlan } from '../render/plan.js';
import { toStderr } from '../render/streams.js';
import { blocks, mark } from '../render/terminal.js';

export const run: Run<'inspect'> = async (adapters, options) => {
  const report = await inspect(adapters, options);
  return { report, render: () => (options.emitPolicy ? policyAlone(report) : review(report)) };
};

/** Standard output is about to become a file, so everything else goes to standard error. */
function policyAlone(report: InspectReport): string {
  const problems = renderDiagnostics(report);
  if (problems) toStderr(`${problems}\n`);
  return report.emittedPolicy?.trimEnd() ?? '';
}

function review(report: InspectReport): string {
  const plans = report.plugins.map(({ plan }) => plan && renderPlan(plan));
  return blocks(...plans, renderDiagnostics(report), report.plugins.map(verdict).join('\n'));
}

function verdict({ name, plan, policy, diagnostics }: InspectedPlugin): string {
  if (!plan) return `${mark(false)} ${printable(name)}: rejected`;
  const errors = diagnostics.filter(({ code, severity }) => severity === 'error' && code !== 'policy-violation');
  const clauses = [
    plan.findings.length > 0 ? `${count(plan.findings.length, 'line')} worth a look` : 'no findings',
    errors.length > 0 && count(errors.length, 'error'),
    policy &&
      (policy.ok ? `passes ${policy.path}` : `${count(policy.violations.length, 'violation')} of ${policy.path}`),
    policy?.approval && `approved by ${policy.approval.reviewer}`,
  ];
  return `${mark(!fails(diagnostics))} ${printable(`${name}: ${clauses.filter(Boolean).join('; ')}`)}`;
}
