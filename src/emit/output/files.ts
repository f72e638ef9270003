import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  rmdirSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, normalize, resolve, sep } from 'node:path';
import { pathWithin } from '../../base/tree/disk.js';
import type { PluginFile } from '../../base/tree/file.js';
import { insidePath } from '../../base/tree/tree.js';
import { PlugportError } from '../../model/diagnostics/error.js';

/** Resolves links in a path whose last parts may not exist yet. */
export function realPathOf(path: string): string {
  const absolute = resolve(path);
  if (existsSync(absolute)) return realpathSync.native(absolute);
  // On Windows, even the top of a path may be missing.
  const parent = dirname(absolute);
  return parent === absolute ? absolute : join(realPathOf(parent), basename(absolute));
}

export const isFile = (path: string) => existsSync(path) && lstatSync(path).isFile();

/** Gives the outermost folder that it made. Node's recursive `mkdir` would report a full or read-only disk as ENOENT. */
export function makeFolder(path: string, retries = 5): string | undefined {
  if (existsSync(path)) return undefined;
  const outermost = dirname(path) === path ? undefined : makeFolder(dirname(path));
  try {
    mkdirSync(path);
  } catch (error) {
    // Another run may have made it just now, or have removed it or its empty parent again.
    if (existsSync(path)) return outermost ?? path;
    if (retries === 0 || !['EEXIST', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    return makeFolder(path, retries - 1);
  }
  return outermost ?? path;
}

/** Removes `folder` and then its parents while they are empty, up to and without `top`. */
export function removeEmptyFolders(folder: string, top: string): void {
  for (let path = folder; pathWithin(top, path); path = dirname(path)) {
    try {
      rmdirSync(path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') return;
    }
  }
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
