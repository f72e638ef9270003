import { exists, type FileTree } from '../base/tree/tree.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { GENERATED_FOLDER } from '../model/settings.js';

/** Holds the lock and the staged files while a run changes a folder. These paths are from that folder. */
export const WORK_FOLDER = `${GENERATED_FOLDER}/work`;

export const STAGING_FOLDER = `${WORK_FOLDER}/staging`;

/** Holds a copy of each file that was replaced and that nothing else holds. */
export const KEPT_FOLDER = `${GENERATED_FOLDER}/kept`;

export const JOURNAL_FILE = `${STAGING_FOLDER}/journal.json`;

/** Refuses to read a folder in which only some of a run's changes have been made. */
export function assertNotHalfChanged(tree: FileTree, folder: string): void {
  if (!exists(tree, JOURNAL_FILE)) return;
  throw new PlugportError('run-unfinished', `A run that changes ${folder} has not finished.`, { path: folder });
}
