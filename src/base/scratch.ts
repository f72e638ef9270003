import { rmSync } from 'node:fs';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { endDaemonsIn } from './process/process-tree.js';

const REMOVAL = { recursive: true, force: true, maxRetries: 3 };
const folders = new Set<string>();

function removeAll(): void {
  for (const folder of folders) {
    endDaemonsIn(folder);
    rmSync(folder, REMOVAL);
  }
}

/** Lends a new folder whose path starts with `prefix`, and deletes it with what runs in it, on Ctrl-C too. */
export async function withScratch<T>(
  use: (folder: string) => Promise<T>,
  prefix = join(tmpdir(), 'plugport-'),
): Promise<T> {
  const folder = await realpath(await mkdtemp(prefix));
  if (folders.size === 0) process.on('exit', removeAll);
  folders.add(folder);
  try {
    return await use(folder);
  } finally {
    endDaemonsIn(folder);
    await rm(folder, REMOVAL);
    folders.delete(folder);
    if (folders.size === 0) process.off('exit', removeAll);
  }
}
