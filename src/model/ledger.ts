import { groupBy } from '../base/lists.js';
import { quote } from '../base/text/words.js';
import type { Place } from './diagnostics/diagnostic.js';
import type { PartKind } from './plugin.js';

export type LedgerKind = 'skill' | 'server' | 'input' | 'field' | 'file' | 'layout' | PartKind;
export type Outcome = 'kept' | 'translated' | 'degraded' | 'dropped';

/** What became of one part, field or file. */
export interface LedgerEntry {
  kind: LedgerKind;
  name: string;
  outcome: Outcome;
  reason?: string;
  /** No behaviour depends on it: descriptive metadata, or a file that is not meant to ship. */
  cosmetic?: boolean;
  /** It is degraded only by the loss of a convenience, such as tools that are approved in advance. */
  note?: boolean;
  /** What the client lists it as, when its kind or name is another there. */
  as?: { kind: LedgerKind; name: string };
}

/** One thing that happened to a part on its way into a bundle. */
export interface Change {
  outcome: Exclude<Outcome, 'kept'>;
  reason: string;
  place?: Place;
  /** Only a convenience is lost. */
  note?: boolean;
  /** A restriction is lost. */
  widens?: boolean;
  /** Nothing is lost where `install` places the bundle. */
  untilInstalled?: boolean;
}

export const translated = (reason: string, place?: Place): Change => ({ outcome: 'translated', reason, place });
export const degraded = (reason: string, place?: Place): Change => ({ outcome: 'degraded', reason, place });
export const dropped = (reason: string, place?: Place): Change => ({ outcome: 'dropped', reason, place });
export const noted = (reason: string): Change => ({ ...degraded(reason), note: true });

const BEST_TO_WORST: readonly Outcome[] = ['kept', 'translated', 'degraded', 'dropped'];

/** The worst change decides the outcome, and the reason gives all that still matter. */
export function ledgerEntry(kind: LedgerKind, name: string, changes: readonly Change[] = []): LedgerEntry {
  const outcome = BEST_TO_WORST.findLast((worst) => changes.some((change) => change.outcome === worst)) ?? 'kept';
  const worst = changes.filter((change) => change.outcome === outcome);
  const grave = worst.filter(({ note }) => !note);
  const told = outcome === 'dropped' ? worst : [...grave, ...worst, ...changes];
  const reason = [...new Set(told.map((change) => change.reason))].join(' ');
  return reason ? { kind, name, outcome, reason, ...(grave.length === 0 && { note: true }) } : { kind, name, outcome };
}

export function cosmeticLoss(kind: LedgerKind, name: string, reason: string): LedgerEntry {
  return { kind, name, outcome: 'dropped', reason, cosmetic: true };
}

export function losesBehaviour({
  outcome,
  cosmetic,
  note,
}: Pick<LedgerEntry, 'outcome' | 'cosmetic' | 'note'>): boolean {
  return !cosmetic && !note && (outcome === 'degraded' || outcome === 'dropped');
}

/** An input that cannot reach a server is a loss to both, and one fact. */
export function isToldByServer({ kind, name }: PartId, losses: readonly (PartId & { reason?: string })[]): boolean {
  return (
    kind === 'input' && losses.some((loss) => loss.kind === 'server' && loss.reason?.split(/[\s,.]/).includes(name))
  );
}

/** A skill, server, input or part: what every ledger lists, as opposed to the fields and files that only some do. */
export type PartId = Pick<LedgerEntry, 'kind' | 'name'>;

export const isPart = ({ kind }: PartId) => kind !== 'field' && kind !== 'file' && kind !== 'layout';
export const partKey = ({ kind, name }: PartId) => `${kind} ${name}`;

const MADE_FROM = 'It is made from the';

/** A stand-in is a skill that the plugin does not have. It carries another part, and counts as that part. */
export const standsInFor = ({ kind, name }: PartId) => translated(`${MADE_FROM} ${kind} ${quote(name)}.`);
export const isStandIn = ({ kind, reason }: LedgerEntry) => kind === 'skill' && Boolean(reason?.startsWith(MADE_FROM));

/**
 * A ledger with one entry for each part. Those that were recorded for the same one become a single entry, and one
 * with no record gets the first of the `fallbacks` that is about it.
 */
export function balanced(recorded: readonly LedgerEntry[], fallbacks: readonly LedgerEntry[]): LedgerEntry[] {
  const records = groupBy(recorded.filter(isPart), partKey);
  const listed = new Set<string>();
  return [...recorded, ...fallbacks].flatMap((entry) => {
    if (!isPart(entry)) return [entry];
    const key = partKey(entry);
    if (listed.has(key)) return [];
    listed.add(key);
    return [records.get(key)?.reduce(merged) ?? entry];
  });
}

function merged(a: LedgerEntry, b: LedgerEntry): LedgerEntry {
  const rank = (entry: LedgerEntry) =>
    BEST_TO_WORST.indexOf(entry.outcome) + (losesBehaviour(entry) ? BEST_TO_WORST.length : 0);
  const [worse, other] = rank(b) > rank(a) ? [b, a] : [a, b];
  const sentences = [worse, other].flatMap(({ reason }) => reason?.split(/(?<=\.) /) ?? []);
  return sentences.length > 0 ? { ...worse, reason: [...new Set(sentences)].join(' ') } : worse;
}
