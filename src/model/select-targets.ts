import { didYouMean, quote } from '../base/text/words.js';
import type { Adapter } from './contract/adapter.js';
import { PlugportError } from './diagnostics/error.js';
import { idsOf } from './registry.js';

/** A "Did you mean" for a target's id that is misspelt, cut short or too long. */
export function suggestTarget(written: string, known: readonly string[]): string | undefined {
  return didYouMean(
    (written && known.find((id) => id.startsWith(written) || written.startsWith(id))) || written,
    known,
  );
}

/** The adapters that `ids` name, in their listed order. `all` names every one but those that must be named. */
export function selectTargets(adapters: readonly Adapter[], ids: readonly string[]): Adapter[] {
  const known = idsOf(adapters);
  const unknown = ids.find((id) => id !== 'all' && !known.includes(id));
  if (unknown !== undefined) {
    const suggestion = suggestTarget(unknown, known);
    const hint = `${suggestion ? `${suggestion} ` : ''}The targets are: ${known.join(', ')}.`;
    throw new PlugportError('unknown-target', `There is no target named ${quote(unknown)}.`, { hint });
  }
  const isInAll = ({ aliasOf, onlyWhenNamed }: Adapter) => !aliasOf && !onlyWhenNamed;
  return adapters.filter((adapter) => ids.includes(adapter.id) || (ids.includes('all') && isInAll(adapter)));
}

/** As `selectTargets`, for a job in the clients themselves. There `all` also names each that is not built unasked. */
export function selectWithClients(adapters: readonly Adapter[], ids: readonly string[]): Adapter[] {
  const reachable = adapters.filter(({ onlyWhenNamed, installer, probe }) => onlyWhenNamed && (installer || probe));
  return selectTargets(adapters, ids.includes('all') ? [...ids, ...idsOf(reachable)] : ids);
}
