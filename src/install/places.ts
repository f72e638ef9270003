import { dirname, join } from 'node:path';
import { dataHome, folderFrom, type Machine } from '../base/machine.js';
import { realPathOf } from '../emit/output/files.js';

/** plugport's own folder. Clients report real paths, and key data by them. */
export function stateFolder(machine: Machine): string {
  return realPathOf(
    machine.env.PLUGPORT_HOME ? folderFrom(machine, 'PLUGPORT_HOME') : join(dataHome(machine), 'plugport'),
  );
}

/** A folder and those above it, nearest first: the projects that a command run there is in. */
export function enclosingFolders(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...enclosingFolders(dirname(folder))];
}
