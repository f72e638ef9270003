import { chmodSync, constants, copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, normalize, sep } from 'node:path';
import { PlugportError } from '../diagnostics/error.js';
import type { PluginFile } from '../tree/file.js';
import { insidePath } from '../tree/tree.js';

/** Gives the outermost folder that it made. Node's recursive `mkdir` would report a full or read-only disk as ENOENT. */
export function makeFolder(path: string): string | undefined {
  if (existsSync(path)) return undefined;
  const outermost = dirname(path) === path ? undefined : makeFolder(dirname(path));
  mkdirSync(path);
  return outermost ?? path;
}

/** Writes files into a new folder. Only the run bit of a source's mode carries over. */
export function writeFiles(folder: string, files: Iterable<[string, PluginFile]>): void {
  const made = new Set<string>();
  makeFolder(normalize(folder));
  for (const [path, file] of files) {
    // Windows would take a backslash for a separator, and so `..\` for a way out.
    if (insidePath(path) !== path || (sep !== '/' && path.includes(sep)))
      throw new PlugportError('internal-error', `Refusing to write ${path} outside ${folder}.`);
    const destination = join(folder, path);
    const parent = dirname(destination);
    if (!made.has(parent)) makeFolder(parent);
    made.add(parent);
    if (file.diskPath === undefined) writeFileSync(destination, file.read());
    else copyFileSync(file.diskPath, destination, constants.COPYFILE_FICLONE);
    chmodSync(destination, file.executable ? 0o755 : 0o644);
  }
}
