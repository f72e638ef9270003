import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { endDaemonsIn } from './process/process-tree.js';

const REMOVAL = { recursive: true, force: true, maxRetries: 3 };
const folders = new Set<string>();

function removeAll(): void {
  for (const folder of folders) removeScratch(folder);
}

function forget(folder: string): void {
  folders.delete(folder);
  if (folders.size === 0) process.off('exit', removeAll);
}

/** A new folder whose path starts with `prefix`. It goes with this process at the latest, on Ctrl-C too. */
export function makeScratch(prefix = join(tmpdir(), 'plugport-')): string {
  const folder = realpathSync.native(mkdtempSync(prefix));
  if (folders.size === 0) process.on('exit', removeAll);
  folders.add(folder);
  return folder;
}

/** Deletes the folder with what runs in it. */
export function removeScratch(folder: string): void {
  endDaemonsIn(folder);
  rmSync(folder, REMOVAL);
  forget(folder);
}

/** Lends a scratch folder. A client may have filled it, so other work goes on while it is deleted. */
export async function withScratch<T>(use: (folder: string) => Promise<T>, prefix?: string, keep = false): Promise<T> {
  const folder = makeScratch(prefix);
  try {
    return await use(folder);
  } finally {
    endDaemonsIn(folder);
    if (!keep) await rm(folder, REMOVAL);
    forget(folder);
  }
}
