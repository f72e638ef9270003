import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lockSync } from 'proper-lockfile';
import { PlugportError } from '../../model/diagnostics/error.js';
import { makeFolder } from './files.js';

const RETRY_MS = 100;
const WAIT_LIMIT_MS = 10 * 60_000;
// A lock that is not renewed for this long is free. A run cannot renew it while it copies a large plugin.
const STALE_MS = { running: WAIT_LIMIT_MS / 2, gone: 2000, unknown: 10_000 };

/** Runs `work` while no other run changes the folder. No Ctrl-C comes between `work` and the lock's taking or release. */
export async function withLock<T>(folder: string, onWait: () => void, work: () => Promise<T>): Promise<T> {
  const holderFile = join(folder, 'lock-holder');
  for (let waited = 0; waited < WAIT_LIMIT_MS; waited += RETRY_MS) {
    const release = tryLock(folder, STALE_MS[stateOfHolder(holderFile)]);
    if (release) {
      try {
        writeFileSync(holderFile, `${process.pid}@${hostname()}`);
        return await work();
      } finally {
        rmSync(holderFile, { force: true });
        await Promise.resolve()
          .then(release)
          .catch(() => {});
      }
    }
    if (waited === 0) onWait();
    await sleep(RETRY_MS);
  }
  throw new PlugportError(
    'store-busy',
    `Another plugport has been changing ${folder} for ${WAIT_LIMIT_MS / 60_000} minutes.`,
  );
}

function tryLock(folder: string, stale: number): (() => void) | undefined {
  // Its last holder may have removed the folder.
  makeFolder(folder);
  try {
    // Every step can be repeated, so a run that lost its lock while the machine slept may still finish.
    return lockSync(folder, { lockfilePath: join(folder, 'lock'), stale, update: 1000, onCompromised() {} });
  } catch (error) {
    if (!['ELOCKED', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    return undefined;
  }
}

function stateOfHolder(file: string): keyof typeof STALE_MS {
  try {
    const [pid, host] = readFileSync(file, 'utf8').split('@');
    if (host !== hostname()) return 'unknown';
    // Signal 0 only asks whether the process exists.
    process.kill(Number(pid), 0);
    return 'running';
  } catch (error) {
    return (error as NodeJS.ErrnoException).path ? 'unknown' : 'gone';
  }
}
