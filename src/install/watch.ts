import { type FSWatcher, readdirSync, watch as watchFolder } from 'node:fs';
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
    // Watching starts before the work reads anything, so that no change falls between two rounds.
    const { changed, close } = nextChange(root, signal);
    try {
      goesOn = await work();
      if (goesOn) await changed;
    } finally {
      close();
    }
  }
}

// One watcher for each folder: a recursive one would follow all of node_modules on Linux.
function nextChange(root: string, signal: AbortSignal | undefined) {
  const watchers: FSWatcher[] = [];
  let timer: NodeJS.Timeout | undefined;
  let settle = () => {};
  const changed = new Promise<void>((resolve) => {
    settle = resolve;
  });
  const onEvent = () => {
    clearTimeout(timer);
    timer = setTimeout(settle, QUIET_MS);
  };
  const visit = (folder: string) => {
    try {
      watchers.push(watchFolder(folder, onEvent).on('error', onEvent));
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        if (entry.isDirectory() && !UNWATCHED.has(entry.name)) visit(join(folder, entry.name));
      }
    } catch (error) {
      // Its parent has seen it go.
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || folder === root) throw error;
    }
  };
  const close = () => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', settle);
    for (const watcher of watchers) watcher.close();
  };
  signal?.addEventListener('abort', settle);
  try {
    visit(root);
  } catch (error) {
    close();
    throw error;
  }
  return { changed, close };
}
