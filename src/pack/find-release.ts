import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { quote } from '../base/text/words.js';
import { DiskFile } from '../base/tree/disk.js';
import { type PluginFile, textOf } from '../base/tree/file.js';
import { RELEASE_MANIFEST, SUMS_FILE } from './release-manifest.js';
import { parseSums } from './sums.js';

/** Whether a path is a folder that `pack` wrote, or one of such a folder's files. A damaged release counts. */
export function isRelease(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return false;
  const folder = stats.isDirectory() ? path : dirname(path);
  const [manifest, sums] = [RELEASE_MANIFEST, SUMS_FILE].map((name) => textOf(regularFile(join(folder, name))));
  if (manifest === undefined && !sums?.includes(RELEASE_MANIFEST)) return false;
  const name = basename(path);
  return stats.isDirectory() || parseSums(sums ?? '').sums.has(name) || Boolean(manifest?.includes(quote(name)));
}

export function regularFile(path: string): PluginFile | undefined {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? new DiskFile(path) : undefined;
}
