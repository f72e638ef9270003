import { groupBy } from '../../base/lists.js';
import { printable } from '../../base/text/printable.js';
import { count } from '../../base/text/words.js';
import { type BuildReport, build } from '../../commands/build.js';
import { fails } from '../../model/diagnostics/diagnostic.js';
import type { Run } from '../command.js';
import { renderFileChanges } from '../render/changes.js';
import { allDiagnostics, renderDiagnostics, verdictLine } from '../render/diagnostics.js';
import { ledgersByTarget, lossCell, lossDetails } from '../render/ledger.js';
import { subjectOf } from '../render/names.js';
import { blocks, color, output, shownPath, table } from '../render/terminal.js';

export const run: Run<'build'> = async (adapters, options) => {
  const report = await build(adapters, options);
  const written = () => report.written && blocks(summary(report), renderFileChanges(report.changes));
  return { report, render: () => blocks(renderDiagnostics(report), written(), verdict(report)) };
};

function summary({ plugins }: BuildReport): string {
  const built = groupBy(
    plugins.flatMap(({ targets }) => Object.entries(targets)),
    ([id]) => id,
  );
  const ledgers = ledgersByTarget(plugins);
  const rows = [...built].map(([id, targets]) => [
    id,
    [...new Set(targets.map(([, { mode }]) => mode))].sort().join(', '),
    lossCell(ledgers.get(id) ?? []),
    printable(targets[0][1].install),
  ]);
  const header = ['Target', 'Mode', 'Lost', plugins.length > 1 ? 'Install, for the first plugin' : 'Install'];
  if (!output.verbose) {
    const brief = (cells: string[]) => cells.toSpliced(1, 2);
    return blocks(table(brief(header), rows.map(brief)), lossDetails(ledgers));
  }
  const notes = [...built.values()].flatMap(([[, first]]) => first.catalogNote ?? []);
  return blocks(table(header, rows), lossDetails(ledgers), notes.map((note) => color.dim(note)).join('\n'));
}

function verdict(report: BuildReport): string {
  const { plugins, written } = report;
  const out = shownPath(report.out);
  const built = plugins.filter(({ targets }) => Object.keys(targets).length > 0);
  const targets = new Set(built.flatMap((plugin) => Object.keys(plugin.targets)));
  const subject = subjectOf(built, ({ name }) => printable(name));
  const where = report.changes ? `place; ${count(report.changes.length, 'file')} changed` : out;
  const isStale = report.diagnostics.some(({ code }) => code === 'output-stale');
  const isCurrent = built.length > 0 && !fails(allDiagnostics(report));
  const unwritten = isStale ? `${out} is stale` : isCurrent ? `${out} is up to date` : 'Nothing was built';
  return verdictLine(report, written ? `Built ${subject} for ${count(targets.size, 'target')} in ${where}` : unwritten);
}
