import { printable } from '../../base/text/printable.js';
import type { ConformanceRun } from '../../trial/matrix/conformance/run.js';
import { breaches, CONFORMANCE_LEGEND, conformanceTable } from '../../trial/matrix/conformance/table.js';
import type { MatrixPlugin } from '../../trial/matrix/file.js';
import { conditionsText, type Summary, serverTitle, shortDigest, tablesOf } from '../../trial/matrix/grid.js';
import { absences, type Note, notesOf } from '../../trial/matrix/notes.js';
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
  const { digest, servers } = plugin;
  const cell = ({ worst, text }: Summary) => (worst ? RESULT_COLORS[worst](printable(text)) : printable(text));
  const line = (where: string, subject: string, what: Note['what'], detail: string) =>
    `${printable(where)}: ${printable(subject)} ${RESULT_COLORS[what](what)}. ${color.dim(indented(detail))}`;
  return blocks(
    `${color.bold(titleOf(plugin))} ${color.dim(shortDigest(digest))}`,
    servers.map((run) => line('On its own', `server ${serverTitle(plugin, run)}`, run.result, run.detail)).join('\n'),
    ...tablesOf(plugin).map(({ header, rows }) =>
      table(
        header.map(printable),
        rows.map((row) => row.map(cell)),
      ),
    ),
    notesOf(plugin)
      .map(({ where, subject, what, detail }) => line(where, subject, what, detail))
      .join('\n'),
    [...absences(plugin), conditionsText(plugin).join(' ')].map((text) => color.dim(indented(text))).join('\n'),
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
