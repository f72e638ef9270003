import { once, setMaxListeners } from 'node:events';
import { readdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_BUILD_FOLDER, DEFAULT_RELEASE_FOLDER } from '../model/settings.js';

// An editor or a build writes several files in a burst.
const QUIET_MS = 150;
const UNWATCHED = new Set(['.git', 'node_modules', DEFAULT_BUILD_FOLDER, DEFAULT_RELEASE_FOLDER]);

/** Runs `work` now and after each change below `root`, until `signal` aborts. */
export async function onEachChange(
  root: string,
  signal: AbortSignal | undefined,
  work: () => Promise<boolean>,
): Promise<void> {
  for (let goesOn = true; goesOn && !signal?.aborted; ) {
    const round = new AbortController();
    const isOver = signal ? AbortSignal.any([signal, round.signal]) : round.signal;
    setMaxListeners(0, isOver);
    const changed = once(isOver, 'abort');
    let timer: NodeJS.Timeout | undefined;
    try {
      // Watching starts before the work reads anything, so that no change falls between two rounds.
      watchBelow(root, isOver, () => {
        clearTimeout(timer);
        timer = setTimeout(() => round.abort(), QUIET_MS);
      });
      goesOn = await work();
      if (goesOn) await changed;
    } finally {
      clearTimeout(timer);
      round.abort();
    }
  }
}

// One watcher for each folder: a recursive one would follow all of node_modules on Linux.
function watchBelow(folder: string, signal: AbortSignal, onEvent: () => void): void {
  watch(folder, { signal }, onEvent).on('error', onEvent);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    try {
      if (entry.isDirectory() && !UNWATCHED.has(entry.name)) watchBelow(join(folder, entry.name), signal, onEvent);
    } catch (error) {
      // This folder's watcher has seen it go.
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    }
  }
}
