import type { Adapter } from '../../model/contract/adapter.js';
import { selectTargets } from '../../model/select-targets.js';
import { type ClientChoice, choiceName, splitVersion } from './choice.js';

/** The clients that words such as `codex`, `codex@1.2.3` and `all` name, in the order of reports. */
export function selectClients(adapters: readonly Adapter[], words: readonly string[]): ClientChoice[] {
  const chosen = words
    .map(splitVersion)
    .flatMap(({ id, version }) => selectTargets(adapters, [id]).map((adapter) => ({ adapter, version })));
  const distinct = new Map(chosen.map((choice) => [choiceName(choice), choice]));
  return [...distinct.values()]
    .filter(({ adapter }) => !adapter.layouts[0].whole)
    .sort((a, b) => adapters.indexOf(a.adapter) - adapters.indexOf(b.adapter));
}

/** Here `all` means the clients that can be run, since the others are always untested. */
export function selectRequired(adapters: readonly Adapter[], words: readonly string[] = []): ClientChoice[] {
  const runnable = adapters.filter(({ probe }) => probe).map(({ id }) => id);
  return selectClients(
    adapters,
    words.flatMap((word) => (word === 'all' ? runnable : [word])),
  );
}
