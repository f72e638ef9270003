import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { realPathOf } from '../emit/output/files.js';
import { enclosingFolders } from '../install/places.js';
import { LOCK_FILE } from '../model/settings.js';

/** The nearest lock file from a folder upwards. */
export function findLock(folder: string): string | undefined {
  return enclosingFolders(realPathOf(folder))
    .map((each) => join(each, LOCK_FILE))
    .find(existsSync);
}
