import { groupBy } from '../../base/lists.js';
import { printable } from '../../base/text/printable.js';
import { count } from '../../base/text/words.js';
import type { PluginReport } from '../../emit/report.js';
import { type LedgerEntry, losesBehaviour } from '../../model/ledger.js';
import { color } from './terminal.js';

const MOST_NAMED = 3;

const OUTCOME_COLORS = { kept: color.green, translated: color.cyan, degraded: color.yellow, dropped: color.red };

/** A table cell such as `1 degraded, 2 dropped`. */
export function lossCell(ledger: readonly LedgerEntry[]): string {
  const cells = (['degraded', 'dropped'] as const).flatMap((outcome) => {
    const amount = ledger.filter((entry) => losesBehaviour(entry) && entry.outcome === outcome).length;
    return amount > 0 ? [OUTCOME_COLORS[outcome](`${amount} ${outcome}`)] : [];
  });
  return cells.join(', ') || color.dim('nothing');
}

/** One line for each reason, naming what it applies to. */
export function groupedEntries(entries: readonly LedgerEntry[]): string[] {
  const groups = groupBy(entries, ({ outcome, kind, reason }) => `${outcome} ${kind} ${reason}`);
  return [...groups.values()].map((group) => {
    const { outcome, kind, reason } = group[0];
    const names = group.slice(0, MOST_NAMED).map(({ name }) => name);
    if (group.length > MOST_NAMED) names.push('…');
    const subject = group.length === 1 ? `${kind} ${names[0]}` : `${count(group.length, kind)} (${names.join(', ')})`;
    return `${OUTCOME_COLORS[outcome](outcome)} ${printable(subject)}${reason ? color.dim(`: ${printable(reason)}`) : ''}`;
  });
}

/** Each target's ledgers as one. Among several plugins, an entry's name begins with its plugin's. */
export function ledgersByTarget(plugins: readonly PluginReport[]): Map<string, LedgerEntry[]> {
  const ledgers = new Map<string, LedgerEntry[]>();
  for (const { name, targets } of plugins) {
    const qualified = (entry: LedgerEntry) =>
      plugins.length > 1 ? { ...entry, name: `${name}/${entry.name}` } : entry;
    for (const [id, { ledger }] of Object.entries(targets)) {
      if (!ledgers.has(id)) ledgers.set(id, []);
      for (const entry of ledger) ledgers.get(id)?.push(qualified(entry));
    }
  }
  return ledgers;
}

/** Each lost behaviour once, after the targets that lose it. */
export function lossDetails(ledgers: ReadonlyMap<string, readonly LedgerEntry[]>): string {
  const targetsByLine = new Map<string, string[]>();
  for (const [target, ledger] of ledgers) {
    for (const line of groupedEntries(ledger.filter(losesBehaviour)))
      targetsByLine.set(line, [...(targetsByLine.get(line) ?? []), target]);
  }
  return [...targetsByLine].map(([line, targets]) => `${targets.join(', ')}: ${line}`).join('\n');
}
