import { printable } from '../../base/text/printable.js';
import type { PluginReport } from '../../emit/report.js';
import { isToldByServer, type LedgerEntry, losesBehaviour } from '../../model/ledger.js';
import { factsAmong, firstSentence, partsText, type SharedFact } from './facts.js';
import { color, output } from './terminal.js';

const OUTCOME_COLORS = { kept: color.green, translated: color.cyan, degraded: color.yellow, dropped: color.red };

/** A table cell such as `1 degraded, 2 dropped`. */
export function lossCell(ledger: readonly LedgerEntry[]): string {
  const cells = (['degraded', 'dropped'] as const).flatMap((outcome) => {
    const amount = ledger.filter((entry) => losesBehaviour(entry) && entry.outcome === outcome).length;
    return amount > 0 ? [OUTCOME_COLORS[outcome](`${amount} ${outcome}`)] : [];
  });
  return cells.join(', ') || color.dim('nothing');
}

const statementOf = (target: string, entry: LedgerEntry, text = entry.reason ?? '') => ({
  ...entry,
  target,
  text,
  topic: `${entry.outcome} ${entry.kind}`,
});

function factLine({ first: { outcome, kind }, names, text }: SharedFact<LedgerEntry>): string {
  return `${OUTCOME_COLORS[outcome](outcome)} ${printable(partsText(kind, names))}${text && color.dim(`: ${printable(text)}`)}`;
}

/** One line for each reason, naming what it applies to. */
export function groupedEntries(entries: readonly LedgerEntry[]): string[] {
  return factsAmong(entries.map((entry) => statementOf('', entry))).map(factLine);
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

/** Each lost behaviour once, after the targets that lose it. A reason starts with its gravest part, and `whole` keeps the rest. */
export function lossDetails(
  ledgers: ReadonlyMap<string, readonly LedgerEntry[]>,
  { whole = output.verbose } = {},
): string {
  const statements = [...ledgers].flatMap(([target, ledger]) => {
    const lost = ledger.filter(losesBehaviour);
    const told = lost.filter((entry) => !isToldByServer(entry, lost));
    return told.map((entry) => statementOf(target, entry, whole ? entry.reason : firstSentence(entry.reason ?? '')));
  });
  const lines = factsAmong(statements).map((fact) => `${fact.targets.join(', ')}: ${factLine(fact)}`);
  const isCut = statements.some(({ reason = '', text }) => text !== reason);
  return [...lines, ...(isCut ? [color.dim('--verbose gives each reason in full.')] : [])].join('\n');
}
