import { printable } from '../../base/text/printable.js';
import { count } from '../../base/text/words.js';
import { type BuildReport, type BuiltTarget, build } from '../../commands/build.js';
import { fails } from '../../model/diagnostics/diagnostic.js';
import type { Run } from '../command.js';
import { renderFileChanges } from '../render/changes.js';
import { allDiagnostics, renderDiagnostics, tally } from '../render/diagnostics.js';
import { lossCell, lossDetails } from '../render/ledger.js';
import { blocks, color, mark, shownPath, table } from '../render/terminal.js';

export const run: Run<'build'> = async (adapters, options) => {
  const report = await build(adapters, options);
  return {
    report,
    render: () =>
      blocks(
        renderDiagnostics(report),
        report.written && summary(report),
        report.written && renderFileChanges(report.changes),
        verdict(report),
      ),
  };
};

function summary({ plugins }: BuildReport): string {
  const built = new Map<string, BuiltTarget[]>();
  for (const plugin of plugins) {
    for (const [id, target] of Object.entries(plugin.targets)) {
      const ledger =
        plugins.length > 1
          ? target.ledger.map((entry) => ({ ...entry, name: `${plugin.name}/${entry.name}` }))
          : target.ledger;
      if (!built.has(id)) built.set(id, []);
      built.get(id)?.push({ ...target, ledger });
    }
  }
  const ledgers = new Map([...built].map(([id, targets]) => [id, targets.flatMap(({ ledger }) => ledger)]));
  const rows = [...built].map(([id, targets]) => [
    id,
    [...new Set(targets.map(({ mode }) => mode))].sort().join(', '),
    lossCell(ledgers.get(id) ?? []),
    printable(targets[0]?.install ?? ''),
  ]);
  const notes = [...built.values()].flatMap(([first]) => first?.catalogNote ?? []);
  const header = ['Target', 'Mode', 'Lost', plugins.length > 1 ? 'Install, for the first plugin' : 'Install'];
  return blocks(table(header, rows), lossDetails(ledgers), notes.map((note) => color.dim(note)).join('\n'));
}

function verdict(report: BuildReport): string {
  const { plugins, ok, written } = report;
  const out = shownPath(report.out);
  const built = plugins.filter(({ targets }) => Object.keys(targets).length > 0);
  const targets = new Set(built.flatMap((plugin) => Object.keys(plugin.targets)));
  const subject = built.length === 1 ? printable(built[0]?.name ?? '') : count(built.length, 'plugin');
  const where = report.changes ? `place; ${count(report.changes.length, 'file')} changed` : out;
  const isStale = report.diagnostics.some(({ code }) => code === 'output-stale');
  const isCurrent = built.length > 0 && !fails(allDiagnostics(report));
  const unwritten = isStale ? `${out} is stale` : isCurrent ? `${out} is up to date` : 'Nothing was built';
  const result = written ? `Built ${subject} for ${count(targets.size, 'target')} in ${where}` : unwritten;
  const problems = tally(report) || (ok ? '' : '--strict allows no lost behaviour');
  return `${mark(ok)} ${result}${problems && `; ${problems}`}`;
}
