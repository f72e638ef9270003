import { posix } from 'node:path';
import { printable } from '../../base/text/printable.js';
import { count } from '../../base/text/words.js';
import type { ConvertReport } from '../../commands/convert.js';
import type { LedgerEntry } from '../../model/ledger.js';
import { renderFileChanges } from './changes.js';
import { renderDiagnostics, tally } from './diagnostics.js';
import { groupedEntries, lossCell, lossDetails } from './ledger.js';
import { blocks, mark, shownPath, table } from './terminal.js';

/** One plugin gets its whole ledger. Many get a row each, and what they lose. */
export function renderConversion(report: ConvertReport, dryRun: boolean): string {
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

  const subject =
    only && converted.length === 1
      ? `${printable(only.name)} (${count(only.skills.length, 'skill')}, ${count(only.servers.length, 'server')})`
      : count(converted.length, 'plugin');
  const folder = only?.path && shownPath(converted.length === 1 ? only.path : posix.dirname(only.path));
  const next = report.changes ? ' Next: plugport build --in-place' : '';
  const isSettled = report.changes?.length === 0;
  const unwritten = only
    ? `Nothing ${isSettled ? 'is left to change' : 'was written'} for ${subject}`
    : 'Nothing was converted';
  const result = report.written ? `Converted ${subject} in ${report.changes ? 'place' : folder}` : unwritten;
  const problems = tally(report) || (report.ok ? '' : '--strict allows no lost behaviour');
  return blocks(
    renderDiagnostics(report),
    details,
    renderFileChanges(report.changes),
    `${mark(report.ok)} ${result}${problems && `; ${problems}`}${(report.written && next && `.${next}`) || ''}`,
  );
}

/** A file that moved is told by its skill or part, unless the whole ledger is asked for. */
function ledgerLines(ledger: readonly LedgerEntry[], whole: boolean): string {
  const isRoutine = ({ kind, outcome }: LedgerEntry) =>
    outcome === 'kept' || (outcome === 'translated' && ['file', 'field'].includes(kind));
  return groupedEntries(ledger.filter((entry) => whole || !isRoutine(entry))).join('\n');
}
