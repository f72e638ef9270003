import { constants } from 'node:fs';
import { cp, lstat, mkdtemp, rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { Sandbox } from '../../model/contract/sandbox.js';

const COPY = {
  recursive: true,
  verbatimSymlinks: true,
  preserveTimestamps: true,
  mode: constants.COPYFILE_FICLONE,
  filter: async (path: string) => !(await lstat(path)).isSocket(),
};

/**
 * Remembers a sandbox's home, with the project and every plugin's data in it. The result runs a task in that home as
 * it was, so that no task sees what another left.
 */
export async function keepHome({ home, temp }: Sandbox): Promise<<T>(task: () => Promise<T>) => Promise<T>> {
  const shelf = await mkdtemp(join(temp, 'homes-'));
  await cp(home, join(shelf, 'kept'), COPY);
  let used = 0;
  return async (task) => {
    // Moved and not deleted, since `--keep` is for looking at what a task left.
    await rename(home, join(shelf, String(used++)));
    await cp(join(shelf, 'kept'), home, COPY);
    return task();
  };
}
