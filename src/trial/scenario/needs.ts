import type { Bundle } from '../../model/contract/bundle.js';
import { type LedgerEntry, partKey } from '../../model/ledger.js';
import type { Scenario } from '../../model/scenario.js';
import type { Hook } from '../../model/vocabulary.js';

type Need = Scenario['needs'][number];

/** The parts that a scenario names. */
function namedBy({ user, steps, needs }: Scenario): Need[] {
  return [
    ...(user.kind === 'text' ? [] : [user]),
    ...steps.flatMap(({ action }): Need[] =>
      action.kind === 'call' ? [{ kind: 'server', name: action.server }] : action.kind === 'skill' ? [action] : [],
    ),
    ...needs,
  ];
}

/** For each thing that it expects to be blocked, the hooks that could do so. */
function guardsFor({ steps, expect }: Scenario, hooks: readonly Hook[]): Hook[][] {
  const guardsOn = (event: Hook['event']) => hooks.filter((hook) => hook.canBlock && hook.event === event);
  const ofSteps = steps.flatMap(({ action: { kind }, expect: wanted }) => {
    const guards = guardsOn('before-tool');
    const fitting = guards.filter(({ firesFor }) => firesFor.includes(kind));
    return wanted?.blocked ? [fitting.length > 0 ? fitting : guards] : [];
  });
  return expect.blocked ? [guardsOn('prompt'), ...ofSteps] : ofSteps;
}

/** The entry of a part that the scenario cannot do without, and that the bundle lacks. `hooks` are the source's. */
export function droppedNeed(scenario: Scenario, bundle: Bundle, hooks: readonly Hook[]): LedgerEntry | undefined {
  const entriesOf = (keys: readonly string[]) => bundle.ledger.filter((entry) => keys.includes(partKey(entry)));
  const named = namedBy(scenario).map(({ kind, name }) =>
    bundle.ledger.filter((entry) => entry.kind === kind && (name ?? entry.name) === entry.name),
  );
  // Hooks that were written for this client replace the translated ones, and have to do their job.
  const hasOwnHooks = bundle.carried.some(({ part, ownFiles }) => part.kind === 'hook' && ownFiles);
  const guards = hasOwnHooks ? [] : guardsFor(scenario, hooks).map((each) => entriesOf(each.map(partKey)));
  const isLost = (entries: readonly LedgerEntry[]) => entries.every(({ outcome }) => outcome === 'dropped');
  return [...named, ...guards].filter(isLost).flat()[0];
}
