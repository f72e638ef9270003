import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { foldersUp } from '../base/tree/disk.js';
import { realPathOf } from '../emit/output/files.js';
import { LOCK_FILE } from '../model/settings.js';

/** The nearest lock file from a folder upwards. */
export function findLock(folder: string): string | undefined {
  return foldersUp(realPathOf(folder))
    .map((each) => join(each, LOCK_FILE))
    .find(existsSync);
}
