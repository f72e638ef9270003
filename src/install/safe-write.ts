import {
  chmodSync,
  chownSync,
  cpSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Files } from '../base/tree/file.js';
import { renamePatiently } from '../base/tree/rename.js';
import { writeFiles } from '../emit/output/files.js';
import { realPathOf } from '../emit/output/output-folder.js';

// A kill at any point leaves the old content or the new, and leftovers whose names the next run knows.
const beside = (path: string, suffix: string) => join(dirname(path), `.${basename(path)}.plugport-${suffix}`);

export const isThere = (path: string) => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** The names in a folder, or none when there is no such folder. */
export function namesIn(folder: string): string[] {
  return statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder).sort() : [];
}

export function discard(path: string): void {
  if (isThere(path)) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}

/** The file that a write should reach: a link's target, even one that does not exist yet. */
export function linkTarget(path: string): string {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isSymbolicLink() || statSync(path, { throwIfNoEntry: false })) return realPathOf(path);
  return linkTarget(resolve(realPathOf(dirname(path)), readlinkSync(path)));
}

/** Replaces a file in one step. It keeps its permissions and owner, and a link to it stays a link. */
export function writeAtomically(path: string, content: string | Uint8Array): void {
  const file = linkTarget(path);
  const [old, temporary] = [statSync(file, { throwIfNoEntry: false }), beside(file, 'new')];
  try {
    discard(temporary);
    writeFileSync(temporary, content, { mode: old && 0o600, flush: true });
    if (old) chmodSync(temporary, old.mode);
    if (old && process.getuid?.() === 0) chownSync(temporary, old.uid, old.gid);
    renamePatiently(temporary, file);
  } finally {
    discard(temporary);
  }
}

export function removeFile(path: string): void {
  for (const file of [beside(path, 'new'), path]) discard(file);
}

export function replaceFolder(folder: string, files: Files): void {
  const [fresh, old] = [beside(folder, 'new'), beside(folder, 'old')];
  for (const leftover of [fresh, old]) discard(leftover);
  writeFiles(fresh, files);
  if (isThere(folder)) renamePatiently(folder, old);
  renamePatiently(fresh, folder);
  discard(old);
}

/** Moves the folder aside first, so that nothing ever finds half of it. */
export function removeFolder(folder: string): void {
  const old = beside(folder, 'old');
  for (const leftover of [beside(folder, 'new'), old]) discard(leftover);
  if (isThere(folder)) renamePatiently(folder, old);
  discard(old);
}

/** `to` must be missing or empty. */
export function moveFolder(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  if (isThere(to)) rmdirSync(to);
  try {
    renamePatiently(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    const fresh = beside(to, 'new');
    discard(fresh);
    cpSync(from, fresh, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    renamePatiently(fresh, to);
    removeFolder(from);
  }
}
