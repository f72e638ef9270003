import { chmodSync, constants, copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PlugportError } from '../diagnostics/error.js';
import type { Files } from '../tree/file.js';
import { insidePath } from '../tree/tree.js';

/** Writes files into a new folder. Only the run bit of a source's mode carries over. */
export function writeFiles(folder: string, files: Files): void {
  const made = new Set<string>();
  mkdirSync(folder, { recursive: true });
  for (const [path, file] of files) {
    if (insidePath(path) !== path)
      throw new PlugportError('internal-error', `Refusing to write ${path} outside ${folder}.`);
    const destination = join(folder, path);
    const parent = dirname(destination);
    if (!made.has(parent)) mkdirSync(parent, { recursive: true });
    made.add(parent);
    if (file.diskPath === undefined) writeFileSync(destination, file.read());
    else copyFileSync(file.diskPath, destination, constants.COPYFILE_FICLONE);
    chmodSync(destination, file.executable ? 0o755 : 0o644);
  }
}
