import { resolve } from 'node:path';
import { thisMachine } from '../base/machine.js';
import { displayPath } from '../base/text/display-path.js';
import { report } from '../emit/report.js';
import type { InstallReport } from '../install/report.js';
import type { Adapter } from '../model/contract/adapter.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { idsOf } from '../model/registry.js';
import { LOCK_FILE } from '../model/settings.js';
import { findLock } from '../team/find-lock.js';
import { Stamp } from '../team/stamp.js';
import type { SyncOptions } from '../team/sync.js';

export type { SyncOptions };

/** Makes this machine match the nearest lock file. */
export async function sync(adapters: readonly Adapter[], options: SyncOptions): Promise<InstallReport> {
  const path = findLock(options.project ?? '.');
  if (!path) throw new PlugportError('lock-missing', `There is no ${LOCK_FILE} here or in a folder above.`);
  const stamp = new Stamp(thisMachine(options.env), path, [
    options.targets,
    options.policy && resolve(options.policy),
    idsOf(adapters),
  ]);
  const remarks = stamp.remarks();
  const result = remarks
    ? report('sync', [], remarks)
    : await (await import('../team/sync.js')).syncWith(adapters, path, stamp, options);
  return { ...result, lock: { path: displayPath(path), saved: [] } };
}
