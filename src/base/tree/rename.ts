import { renameSync } from 'node:fs';

const RETRY_MS = 50;
const RETRIES = 200;

/** On Windows, a virus scanner or an indexer that has a new file open makes a rename fail for a moment. */
function isHeldOpen({ code }: NodeJS.ErrnoException, platform: NodeJS.Platform): boolean {
  return platform === 'win32' && (code === 'EPERM' || code === 'EACCES' || code === 'EBUSY');
}

/** Renames, and waits out such a program. fs-extra retries only in its asynchronous move, and never over a file. */
export function renamePatiently(from: string, to: string, platform = process.platform): void {
  for (let retries = RETRIES; ; retries--) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      if (retries === 0 || !isHeldOpen(error as NodeJS.ErrnoException, platform)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RETRY_MS);
    }
  }
}
