import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { unusedName } from '../../base/text/words.js';
import { DiskFile } from '../../base/tree/disk.js';
import { textFile } from '../../base/tree/file.js';
import { renamePatiently } from '../../base/tree/rename.js';
import { OUTPUT_MARKER } from '../../model/settings.js';
import { outputRecordFile } from '../../read/shipping/output-record.js';
import { KEPT_FOLDER, STAGING_FOLDER } from '../../read/work-folder.js';
import { makeFolder, writeFiles } from './files.js';

/** Copies the files that the last commit does not hold as they are. Gives each copy's path from `root`. */
export async function keepCopies(root: string, paths: readonly string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  const { isObjectOf, readCheckout } = await import('../../source/repository.js');
  const committed = readCheckout(root)?.committed;
  const files = paths.map((path): [string, DiskFile] => [path, new DiskFile(join(root, path))]);
  const atRisk = files.filter(([path, file]) => {
    const entry = committed?.get(path);
    return !entry || !isObjectOf(entry, file);
  });
  if (atRisk.length === 0) return new Map();

  const [kept, staged] = [join(root, KEPT_FOLDER), join(root, STAGING_FOLDER, 'kept')];
  writeFiles(staged, atRisk);
  if (makeFolder(kept)) {
    // So the copies are never committed, shipped or taken for a plugin.
    writeFiles(kept, [
      ['.gitignore', textFile('*\n')],
      [OUTPUT_MARKER, outputRecordFile('copies', new Map())],
    ]);
  }
  const run = unusedName('run', (name) => existsSync(join(kept, name)));
  renamePatiently(staged, join(kept, run));
  return new Map(atRisk.map(([path]) => [path, `${KEPT_FOLDER}/${run}/${path}`]));
}
