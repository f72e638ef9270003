import { quote } from '../../base/text/words.js';
import type { ConformanceReport } from '../../commands/conformance.js';
import { conformance } from '../../commands/conformance.js';
import type { TestReport } from '../../commands/test.js';
import { mergeTests, test } from '../../commands/test.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import { conformanceHeadline } from '../../trial/matrix/conformance/table.js';
import type { TestProgress } from '../../trial/matrix/laboratory.js';
import { headline, standingOf } from '../../trial/matrix/score.js';
import type { Arguments, Run, RunResult } from '../command.js';
import { bundleOptions, SOURCE_FLAGS, sourceOptions } from '../flags.js';
import { Activity } from '../render/activity.js';
import { renderDiagnostic, renderDiagnostics, tally } from '../render/diagnostics.js';
import { renderConformance, renderMatrix } from '../render/matrix.js';
import { blocks, color, mark, shownPath } from '../render/terminal.js';

const SOURCE_ONLY = Object.keys(SOURCE_FLAGS).map((flag) => flag.slice(2).replace(/ .*/, ''));

export const run: Run = async (adapters, args) => {
  const reports = { out: args.text('out'), readme: args.text('readme'), require: args.list('require') };
  if (args.has('merge')) {
    refuseBeside(args, 'merge', [
      'conformance',
      'target',
      'launcher',
      'env',
      'network',
      'timeout',
      'jobs',
      ...SOURCE_ONLY,
    ]);
    return outcome(await mergeTests(adapters, { ...reports, files: args.positionals }));
  }
  const [extra] = args.positionals.slice(args.has('conformance') ? 0 : 1);
  if (extra !== undefined)
    throw new PlugportError('usage', `${quote(extra)} is one argument too many.`, {
      hint: 'Run `plugport test --help`.',
    });

  const activity = new Activity();
  const onProgress = (event: TestProgress) => {
    if (event.type === 'warning') activity.say(renderDiagnostic(event.diagnostic));
    else if (event.type === 'started') activity.start(event.task);
    else activity.finish(event.task, 'done');
  };
  const options = {
    ...reports,
    ...bundleOptions(args),
    timeout: amount(args, 'timeout'),
    jobs: amount(args, 'jobs'),
    onProgress,
  };
  try {
    if (args.has('conformance')) {
      refuseBeside(args, 'conformance', ['launcher', 'env', 'network', ...SOURCE_ONLY]);
      return conformanceOutcome(await conformance(adapters, options));
    }
    return outcome(
      await test(adapters, { ...options, ...sourceOptions(args), env: args.list('env'), network: args.has('network') }),
    );
  } finally {
    activity.end();
  }
};

function refuseBeside(args: Arguments, mode: string, flags: readonly string[]): void {
  const given = flags.find((flag) => args.has(flag) || args.all(flag).length > 0);
  if (given) throw new PlugportError('usage', `--${given} does not go with --${mode}.`, { hint: 'Leave it out.' });
}

function amount(args: Arguments, flag: string): number | undefined {
  const text = args.text(flag);
  if (text === undefined) return undefined;
  if (/^[1-9]\d{0,3}$/.test(text)) return Number(text);
  throw new PlugportError('usage', `--${flag} takes a whole number from 1 to 9999, not ${quote(text)}.`);
}

/** The warning about isolation has been shown before the run. */
function laterDiagnostics(report: TestReport | ConformanceReport): string {
  return renderDiagnostics({
    ...report,
    diagnostics: report.diagnostics.filter(({ code }) => code !== 'weak-isolation'),
  });
}

const wrote = (files: readonly string[]) => (files.length > 0 ? `Wrote ${files.map(shownPath).join(', ')}` : '');

function outcome(report: TestReport): RunResult {
  const { matrix, files, ok } = report;
  const problems = tally(report);
  const symbol = ok && standingOf(matrix.plugins) === 'unproven' ? color.yellow('?') : mark(ok);
  const verdict = `${symbol} ${headline(matrix.plugins)}${problems && ` ${problems}.`}`;
  return {
    report,
    render: () => blocks(...matrix.plugins.map(renderMatrix), laterDiagnostics(report), wrote(files), verdict),
  };
}

function conformanceOutcome(report: ConformanceReport): RunResult {
  const { clients, files, ok } = report;
  const verdict = `${mark(ok)} ${conformanceHeadline(clients)}`;
  return { report, render: () => blocks(renderConformance(clients), laterDiagnostics(report), wrote(files), verdict) };
}
