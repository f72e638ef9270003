import { posix } from 'node:path';
import { printable } from '../../base/text/printable.js';
import { count } from '../../base/text/words.js';
import { type ConvertReport, convert } from '../../commands/convert.js';
import type { LedgerEntry } from '../../model/ledger.js';
import type { Run } from '../command.js';
import { renderFileChanges } from '../render/changes.js';
import { renderDiagnostics, verdictLine } from '../render/diagnostics.js';
import { groupedEntries, lossCell, lossDetails } from '../render/ledger.js';
import { subjectOf } from '../render/names.js';
import { toStderr } from '../render/streams.js';
import { blocks, canAsk, confirm, shownPath, table } from '../render/terminal.js';

export const run: Run<'convert'> = async (adapters, options) => {
  const report = await convert(adapters, { ...options, confirm: askToGoOn });
  return { report, render: () => renderConversion(report, options.dryRun) };
};

async function askToGoOn(planned: ConvertReport): Promise<boolean> {
  if (!canAsk()) return false;
  toStderr(`${renderDiagnostics(planned)}\n\n`);
  return confirm('Convert all the same?');
}

/** One plugin gets its whole ledger. Many get a row each, and what they lose. */
function renderConversion(report: ConvertReport, dryRun: boolean): string {
  const converted = report.plugins.flatMap((plugin) =>
    plugin.targets.portable ? [{ ...plugin, ...plugin.targets.portable }] : [],
  );
  const [only] = converted;
  const rows = converted.map(({ name, from, skills, servers, ledger }) => [
    printable(name),
    from.join(', '),
    String(skills.length),
    String(servers.length),
    lossCell(ledger),
  ]);
  const details =
    only && converted.length === 1
      ? ledgerLines(only.ledger, dryRun)
      : converted.length > 0 &&
        blocks(
          table(['Plugin', 'From', 'Skills', 'Servers', 'Lost'], rows),
          lossDetails(new Map(converted.map(({ name, ledger }) => [printable(name), ledger]))),
        );

  const subject = subjectOf(
    converted,
    ({ name, skills, servers }) =>
      `${printable(name)} (${count(skills.length, 'skill')}, ${count(servers.length, 'server')})`,
  );
  const folder = only?.path && shownPath(converted.length === 1 ? only.path : posix.dirname(only.path));
  const next = report.written && report.changes ? '. Next: plugport build --in-place' : '';
  const isSettled = report.changes?.length === 0;
  const unwritten = only
    ? `Nothing ${isSettled ? 'is left to change' : 'was written'} for ${subject}`
    : 'Nothing was converted';
  const result = report.written ? `Converted ${subject} in ${report.changes ? 'place' : folder}` : unwritten;
  return blocks(
    renderDiagnostics(report),
    details,
    renderFileChanges(report.changes),
    verdictLine(report, result) + next,
  );
}

/** A file that moved is told by its skill or part, unless the whole ledger is asked for. */
function ledgerLines(ledger: readonly LedgerEntry[], whole: boolean): string {
  const isRoutine = ({ kind, outcome }: LedgerEntry) =>
    outcome === 'kept' || (outcome === 'translated' && ['file', 'field'].includes(kind));
  return groupedEntries(ledger.filter((entry) => whole || !isRoutine(entry))).join('\n');
}
