import { sentenceList } from '../base/text/words.js';
import type { ConsentOptions, Question } from '../install/deploy.js';
import type { InstallReport } from '../install/report.js';
import { RELEASING_CODES } from '../model/diagnostics/codes/releasing.js';
import type { Diagnostic } from '../model/diagnostics/diagnostic.js';
import type { OptionsOf, RunResult } from './command.js';
import { renderConsent, renderDryRun, renderResult } from './render/install.js';
import { toStderr } from './render/streams.js';
import { canAsk, confirm, showProgress } from './render/terminal.js';

// What the plan has shown, and the result need not repeat.
const shownFindings = new Set<string>();

/** Shows the plan on stderr, and asks there when someone can answer. */
export function consentOptions(options: Pick<OptionsOf<'update'>, 'json' | 'yes' | 'allowWidening'>): ConsentOptions {
  const isShown = !options.json || (canAsk() && !(options.yes && options.allowWidening));
  return { onProgress: showProgress, onPlan: isShown ? showPlan : undefined, ask: canAsk() ? ask : undefined };
}

function showPlan(plan: InstallReport): void {
  toStderr(`${renderConsent(plan)}\n\n`);
  for (const { severity, message } of [plan, ...plan.plugins].flatMap(({ diagnostics }) => diagnostics))
    if (severity !== 'error') shownFindings.add(message);
}

function ask({ widening }: Question): Promise<boolean> {
  const message =
    widening.length > 0
      ? `${sentenceList(widening)} will be able to do more than before. Allow that, and go ahead?`
      : 'Go ahead?';
  return confirm(message);
}

/** A rejected plugin, a policy and a damaged release are verdicts. Any other error left the job undone. */
export function installOutcome(report: InstallReport, { dryRun }: { dryRun?: boolean }): RunResult {
  const errors = [
    ...report.diagnostics,
    ...report.plugins.flatMap(({ rejected, diagnostics }) => (rejected ? [] : diagnostics)),
  ].filter(({ severity }) => severity === 'error');
  const isVerdict = ({ code }: Diagnostic) =>
    code === 'policy-violation' || code === 'lock-mismatch' || code in RELEASING_CODES;
  return {
    report,
    exitCode: errors.every(isVerdict) ? undefined : 2,
    render: () => (dryRun ? renderDryRun(report) : renderResult(report, ({ message }) => !shownFindings.has(message))),
  };
}
