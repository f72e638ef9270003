import { mkdirSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { PlugportError } from '../../model/diagnostics/error.js';

const RETRY_MS = 100;
const WAIT_LIMIT_MS = 10 * 60_000;
// A lock that is not renewed for this long is free. A run cannot renew it while it copies a large plugin.
const STALE_MS = { running: WAIT_LIMIT_MS / 2, gone: 2000, unknown: 10_000 };

/** Runs `work` while no other run changes the store. */
export async function withLock<T>(folder: string, onWait: () => void, work: () => Promise<T>): Promise<T> {
  const holderFile = join(folder, 'lock-holder');
  // Every step can be repeated, so a run that lost its lock while the machine slept may still finish.
  const options = { lockfilePath: join(folder, 'lock'), update: 1000, onCompromised() {} };
  for (let waited = 0; waited < WAIT_LIMIT_MS; waited += RETRY_MS) {
    // Its last holder may have removed the folder.
    mkdirSync(folder, { recursive: true });
    const release = await lock(folder, { ...options, stale: STALE_MS[await stateOfHolder(holderFile)] }).catch(
      (error) => (error.code === 'ELOCKED' || error.code === 'ENOENT' ? undefined : Promise.reject(error)),
    );
    if (release) {
      try {
        await writeFile(holderFile, `${process.pid}@${hostname()}`);
        return await work();
      } finally {
        await rm(holderFile, { force: true });
        await release().catch(() => {});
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

async function stateOfHolder(file: string): Promise<keyof typeof STALE_MS> {
  const [pid, host] = (await readFile(file, 'utf8').catch(() => '')).split('@');
  if (host !== hostname()) return 'unknown';
  try {
    // Signal 0 only asks whether the process exists.
    process.kill(Number(pid), 0);
    return 'running';
  } catch {
    return 'gone';
  }
}
