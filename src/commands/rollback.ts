import type { InstallReport } from '../install/report.js';
import { type ChangeOptions, chosenReceipt, deployWishes, keptVersion, startChange } from '../install/session.js';
import type { Adapter } from '../model/contract/adapter.js';
import { PlugportError } from '../model/diagnostics/error.js';

export interface RollbackOptions extends ChangeOptions {
  name: string;
}

/** Returns a plugin to the copy that its last update replaced. A second rollback undoes the first. */
export async function rollback(adapters: readonly Adapter[], options: RollbackOptions): Promise<InstallReport> {
  const session = await startChange(adapters, options);
  const receipt = chosenReceipt(session, options.name, options.scope);
  const [, previous] = receipt.copies;
  if (!previous)
    throw new PlugportError('nothing-to-roll-back', `${receipt.name} has not been updated since it was installed.`);
  const wish = keptVersion(session, receipt, previous);
  return deployWishes('rollback', session, [wish], { ...options, yes: true });
}
