import { printable } from '../../base/text/printable.js';
import { quote } from '../../base/text/words.js';
import { type ConformanceReport, conformance } from '../../commands/conformance.js';
import { mergeTests, type TestReport, test } from '../../commands/test.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import { conformanceHeadline } from '../../trial/matrix/conformance/table.js';
import type { TestProgress } from '../../trial/matrix/laboratory.js';
import { headline, standingOf } from '../../trial/matrix/score.js';
import type { Run, RunResult } from '../command.js';
import { Activity } from '../render/activity.js';
import { renderDiagnostic, renderDiagnostics, tally } from '../render/diagnostics.js';
import { renderConformance, renderMatrix } from '../render/matrix.js';
import { blocks, color, mark, shownPath } from '../render/terminal.js';

export const run: Run<'test'> = async (adapters, { source: words, ...flags }) => {
  if (flags.merge) return outcome(await mergeTests(adapters, { ...flags, files: words }));
  const extra = words[flags.conformance ? 0 : 1];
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
  const options = { ...flags, source: words[0], onProgress };
  try {
    return flags.conformance
      ? conformanceOutcome(await conformance(adapters, options))
      : outcome(await test(adapters, options));
  } finally {
    activity.end();
  }
};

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
  const kept = report.kept?.map(({ task, path }) => printable(`Kept ${path}: ${task}`)).join('\n');
  const problems = tally(report);
  const symbol = ok && standingOf(matrix.plugins) === 'unproven' ? color.yellow('?') : mark(ok);
  const verdict = `${symbol} ${headline(matrix.plugins)}${problems && ` ${problems}.`}`;
  return {
    report,
    render: () => blocks(...matrix.plugins.map(renderMatrix), laterDiagnostics(report), kept, wrote(files), verdict),
  };
}

function conformanceOutcome(report: ConformanceReport): RunResult {
  const { clients, files, ok } = report;
  const verdict = `${mark(ok)} ${conformanceHeadline(clients)}`;
  return { report, render: () => blocks(renderConformance(clients), laterDiagnostics(report), wrote(files), verdict) };
}
