import { readdirSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { DiskFile } from '../../base/tree/disk.js';
import type { Files } from '../../base/tree/file.js';

/** The files of a written bundle, for a probe that completes it as `install` would. */
export function filesIn(folder: string): Files {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return new Map(paths.map((path) => [relative(folder, path).replaceAll(sep, '/'), new DiskFile(path)]));
}
