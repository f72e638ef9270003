import type { CandidateReader } from '../install/candidates.js';
import { noteCollisionsAmong } from '../install/collisions.js';
import { type PluginPlan, planPlugin, type Wish } from '../install/plan.js';
import { copyIn, isConfined } from '../install/receipt.js';
import type { Session } from '../install/session.js';
import type { Diagnostic } from '../model/diagnostics/diagnostic.js';
import { type Assignment, supportedAmong } from './assignments.js';
import { fetchLocked, sourceOf } from './entries.js';
import { findLeftovers, planLeftover } from './leftovers.js';
import { type Lock, projectOf } from './lock-file.js';
import { conflictOver } from './other-locks.js';

/** plugport's own copy of the locked content, which spares a fetch. */
export function keptCandidate(
  lock: Lock,
  { entry, installation, receipt }: Assignment,
): Pick<Wish, 'loaded' | 'source'> | undefined {
  const copy = receipt && copyIn(receipt, entry.digest);
  const loaded = installation.load(copy);
  return loaded && { loaded, source: { ...sourceOf(lock, entry), folder: copy?.folder } };
}

export function wishFor(
  lock: Lock,
  { entry, targets, receipt }: Assignment,
  candidate: Pick<Wish, 'loaded' | 'source'>,
): Wish {
  const wanted = supportedAmong(targets, entry, candidate.loaded.plugin?.settings.targets);
  // A grant that the user has given it stays.
  const confine = (entry.confine && !(receipt && isConfined(receipt))) || undefined;
  return {
    ...candidate,
    project: projectOf(lock, entry),
    lock: lock.path,
    confine,
    targets: () => wanted,
  };
}

/** The locked content of each plugin that some client is to have. */
export async function gatherWishes(
  reader: CandidateReader,
  lock: Lock,
  assignments: readonly Assignment[],
  onProgress?: (message: string) => void,
): Promise<{ wishes: Wish[]; diagnostics: Diagnostic[] }> {
  const [wishes, diagnostics]: [Wish[], Diagnostic[]] = [[], []];
  for (const assignment of assignments.filter(({ targets }) => targets.length > 0)) {
    const { name, entry, receipt } = assignment;
    const conflict =
      receipt?.copies[0]?.digest !== entry.digest && receipt && conflictOver(lock, receipt, entry.digest);
    if (conflict) {
      diagnostics.push(conflict);
      continue;
    }
    const kept = keptCandidate(lock, assignment);
    if (!kept) onProgress?.(`${name}: fetching ${entry.source}`);
    const fetched = kept ? { candidate: kept, diagnostics: [] } : await fetchLocked(reader, lock, name, entry);
    diagnostics.push(...fetched.diagnostics);
    const wish = fetched.candidate && wishFor(lock, assignment, fetched.candidate);
    if (wish?.targets?.([]).length) wishes.push(wish);
  }
  return { wishes, diagnostics };
}

/** Removals come first, since a plugin may be moving to a scope that a client cannot hold beside the old one. */
export async function planSync(
  { store, policy }: Session,
  lock: Lock,
  wishes: readonly Wish[],
  only?: readonly string[],
): Promise<PluginPlan[]> {
  const plans = await Promise.all(wishes.map((wish) => planPlugin(store, wish, policy)));
  noteCollisionsAmong(plans.flatMap(({ targets }) => targets));
  const removals: PluginPlan[] = [];
  for (const leftover of findLeftovers(store, lock, only)) {
    const removal = await planLeftover(store, lock, leftover);
    // One receipt takes one plan.
    const same = plans.find(({ installation }) => installation.id === removal.installation.id);
    if (!same) removals.push(removal);
    else same.targets.push(...removal.targets);
    const staying = (id: string) => removal.locks?.[lock.path]?.includes(id) || !leftover.receipt.placements[id];
    if (same?.locks) same.locks[lock.path] = same.locks[lock.path]?.filter(staying) ?? [];
  }
  return [...removals, ...plans];
}
