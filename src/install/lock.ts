import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { PlugportError } from '../diagnostics/error.js';

// A killed run's lock counts as free after this long.
const STALE_MS = 10_000;
const RETRY_MS = 100;
const WAIT_LIMIT_MS = 10 * 60_000;

/** Runs `work` while no other run changes the store. */
export async function withLock<T>(folder: string, onWait: () => void, work: () => Promise<T>): Promise<T> {
  mkdirSync(folder, { recursive: true });
  // Every step can be repeated, so a run that lost its lock while the machine slept may still finish.
  const options = { lockfilePath: join(folder, 'lock'), stale: STALE_MS, onCompromised() {} };
  for (let waited = 0; waited < WAIT_LIMIT_MS; waited += RETRY_MS) {
    const release = await lock(folder, options).catch((error) =>
      error.code === 'ELOCKED' ? undefined : Promise.reject(error),
    );
    if (release) return work().finally(() => release().catch(() => {}));
    if (waited === 0) onWait();
    await sleep(RETRY_MS);
  }
  throw new PlugportError(
    'store-busy',
    `Another plugport has been changing ${folder} for ${WAIT_LIMIT_MS / 60_000} minutes.`,
  );
}
