import { join } from 'node:path';
import { dataHome, folderFrom, type Machine } from '../base/machine.js';
import { realPathOf } from '../emit/output/files.js';

/** plugport's own folder. Clients report real paths, and key data by them. */
export function stateFolder(machine: Machine): string {
  return realPathOf(
    machine.env.PLUGPORT_HOME ? folderFrom(machine, 'PLUGPORT_HOME') : join(dataHome(machine), 'plugport'),
  );
}
