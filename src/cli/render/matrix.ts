import { printable } from '../../base/text/printable.js';
import { shortDigest } from '../../base/tree/digest.js';
import type { ConformanceRun } from '../../trial/matrix/conformance/run.js';
import { breaches, CONFORMANCE_LEGEND, conformanceTable } from '../../trial/matrix/conformance/table.js';
import { CONTEXT_EXPLAINED, contextTables, unmeasured } from '../../trial/matrix/context.js';
import type { MatrixPlugin } from '../../trial/matrix/file.js';
import { aloneResults, conditionsText, type Summary, tablesOf } from '../../trial/matrix/grid.js';
import { absences, type Note, needingClients, notesOf } from '../../trial/matrix/notes.js';
import { titleOf } from './names.js';
import { blocks, color, table } from './terminal.js';

const RESULT_COLORS = {
  ran: color.green,
  loaded: color.green,
  failed: color.red,
  unsupported: color.yellow,
  untested: color.dim,
  limited: color.yellow,
};

const indented = (text: string) => text.split('\n').map(printable).join('\n    ');

export function renderMatrix(plugin: MatrixPlugin): string {
  const cell = ({ worst, text }: Summary) => (worst ? RESULT_COLORS[worst](printable(text)) : printable(text));
  const line = (where: string, subject: string, what: Note['what'], detail: string) => {
    // A failed scenario's lines are what the reader came for.
    const isStory = what === 'failed' && subject.startsWith('scenario ');
    const told = isStory ? indented(`\n${detail}`) : ` ${color.dim(indented(detail))}`;
    return `${printable(where)}: ${printable(subject)} ${RESULT_COLORS[what](what)}.${told}`;
  };
  const context = contextTables(plugin).map(({ header, rows }) =>
    table(
      header.map(printable),
      rows.map((row) => row.map(printable)),
    ),
  );
  return blocks(
    `${color.bold(titleOf(plugin))} ${color.dim(shortDigest(plugin.digest))}`,
    aloneResults(plugin)
      .map(({ kind, name, result, detail }) => line('On its own', `${kind} ${name}`, result, detail))
      .join('\n'),
    ...tablesOf(plugin).map(({ header, rows }) =>
      table(
        header.map(printable),
        rows.map((row) => row.map(cell)),
      ),
    ),
    context.length > 0 && `${context.join('\n\n')}\n${color.dim(CONTEXT_EXPLAINED)}`,
    notesOf(plugin)
      .map(({ where, subject, what, detail }) => line(where, subject, what, detail))
      .join('\n'),
    [...unmeasured(plugin), ...absences(plugin), needingClients(plugin), conditionsText(plugin).join(' ')]
      .filter(Boolean)
      .map((text) => color.dim(indented(text)))
      .join('\n'),
  );
}

export function renderConformance(runs: readonly ConformanceRun[]): string {
  const grid = conformanceTable(runs);
  const painted = (cell: string) => printable(cell).replaceAll('✓', color.green('✓')).replaceAll('✗', color.red('✗'));
  const missing = runs.flatMap((run) =>
    run.version === null ? [color.dim(`${run.label} is untested: ${indented(run.detail)}`)] : [],
  );
  const details = [breaches(runs).map(printable).join('\n'), missing.join('\n')];
  if (!grid) return blocks(...details);
  const rows = grid.rows.map((row) => row.map(painted));
  return blocks(`${table(grid.header, rows)}\n${color.dim(CONFORMANCE_LEGEND)}`, ...details);
}
