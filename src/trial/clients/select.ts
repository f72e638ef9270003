import { uniqueBy } from '../../base/lists.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { selectWithClients } from '../../model/select-targets.js';
import { type ClientChoice, choiceName, splitVersion } from './choice.js';

/** The clients that words such as `codex`, `codex@1.2.3` and `all` name, in the order of reports. */
export function selectClients(adapters: readonly Adapter[], words: readonly string[]): ClientChoice[] {
  const chosen = words
    .map(splitVersion)
    .flatMap(({ id, version }) => selectWithClients(adapters, [id]).map((adapter) => ({ adapter, version })));
  return uniqueBy(chosen, choiceName)
    .filter(({ adapter }) => !adapter.layouts[0].whole)
    .sort((a, b) => adapters.indexOf(a.adapter) - adapters.indexOf(b.adapter));
}

/** Here `all` means the clients that can be run, since the others are always untested. */
export function selectRequired(adapters: readonly Adapter[], words: readonly string[] = []): ClientChoice[] {
  const runnable = adapters.filter(({ probe }) => probe).map(({ id }) => id);
  const spelledOut = words.flatMap((word) => (word === 'all' ? runnable : [word]));
  return selectClients(adapters, spelledOut);
}
