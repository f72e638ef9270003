import type { PluginFile } from '../base/tree/file.js';

/** A file up to this size goes into an archive in one piece, and a larger one as a stream. */
export const SMALL_FILE_BYTES = 1024 * 1024;
const HELD_BYTES = 32 * 1024 * 1024;

/** The files that a release is made from. Each is scanned, hashed and archived, so small ones are read only once. */
export class Snapshots {
  #room = HELD_BYTES;

  of(file: PluginFile, executable = file.executable): PluginFile {
    const { size, diskPath } = file;
    if (size > Math.min(SMALL_FILE_BYTES, this.#room)) return { executable, size, diskPath, read: () => file.read() };
    const bytes = file.read();
    this.#room -= bytes.length;
    return { executable, size: bytes.length, diskPath, read: () => bytes };
  }
}

export function totalSize(files: Iterable<PluginFile>): number {
  let total = 0;
  for (const { size } of files) total += size;
  return total;
}
