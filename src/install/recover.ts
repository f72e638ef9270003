import { withLock } from '../emit/output/lock.js';
import { asWarning, type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { discard } from './safe-write.js';
import type { Installation, Store } from './store.js';
import { Transaction } from './transaction.js';

export interface StoreOptions {
  /** Where homes and clients are looked up. Defaults to this process's environment. */
  env?: NodeJS.ProcessEnv;
  onProgress?(message: string): void;
}

/** A change to a target that is unknown here waits for a run that knows it. */
function hasLooseEnds(installation: Installation): boolean {
  try {
    const receipt = installation.read();
    return (
      Boolean(receipt?.incoming) ||
      installation.store.adapters.some(({ id }) => receipt?.pending[id]) ||
      installation.leftovers(receipt).length > 0
    );
  } catch {
    // A damaged receipt is for the command that needs it to report.
    return false;
  }
}

/** Runs `work` under the lock, once what an interrupted run left has been finished or undone. */
export function exclusively<T>(
  store: Store,
  { onProgress }: StoreOptions,
  work: (recovered: Diagnostic[]) => Promise<T>,
): Promise<T> {
  return withLock(
    store.folder,
    () => onProgress?.('Waiting for another run of plugport'),
    async () => {
      const recovered: Diagnostic[] = [];
      for (const installation of store.installations().filter(hasLooseEnds))
        recovered.push(...(await tieUp(installation, onProgress)));
      return work(recovered);
    },
  );
}

/** Takes the lock, and so writes anything, only when there is something to recover. */
export async function recover(store: Store, options: StoreOptions): Promise<Diagnostic[]> {
  return store.installations().some(hasLooseEnds) ? exclusively(store, options, async (recovered) => recovered) : [];
}

async function tieUp(installation: Installation, onProgress: StoreOptions['onProgress']): Promise<Diagnostic[]> {
  const receipt = installation.read();
  if (!receipt) {
    discard(installation.folder);
    return [];
  }
  onProgress?.(`Finishing interrupted work on ${receipt.name}`);
  const results = await new Transaction(installation, receipt).finish();
  return [...results].flatMap(([target, { failed, diagnostics }]) => {
    const message = `An interrupted change to ${receipt.name} in ${target} was ${failed ? 'undone' : 'finished'}.`;
    return [
      ...(receipt.pending[target] ? [] : [diagnostic('work-recovered', message, { target })]),
      ...diagnostics.map(asWarning),
    ];
  });
}
