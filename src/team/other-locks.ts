// Projects share a user's clients, so one lock file can stand in another's way.

import { existsSync } from 'node:fs';
import { shortDigest } from '../base/tree/digest.js';
import type { Receipt } from '../install/receipt.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { type Lock, type LockEntry, projectOf, readLock } from './lock-file.js';

export interface OtherLock {
  path: string;
  entry: Pick<LockEntry, 'digest' | 'version'>;
}

/** The other lock files that list an installed plugin today. A project that was deleted, or has moved on, has no say. */
export function otherLocks(
  { path: ours }: Pick<Lock, 'path'>,
  { name, project, locks = {}, copies }: Receipt,
): OtherLock[] {
  return Object.keys(locks)
    .filter((path) => path !== ours && existsSync(path))
    .flatMap((path): OtherLock[] => {
      try {
        const lock = readLock(path);
        const entry = lock.plugins.get(name);
        return entry && projectOf(lock, entry) === project ? [{ path, entry }] : [];
      } catch {
        // In the middle of a merge, it is taken to want what it last got.
        return copies.slice(0, 1).map((entry) => ({ path, entry }));
      }
    });
}

/** Why a receipt cannot move to a version, if another project holds it to a different one. */
export function conflictOver(
  lock: Pick<Lock, 'path'>,
  receipt: Receipt,
  digest: string,
  where = 'for the user',
): Diagnostic | undefined {
  const other = otherLocks(lock, receipt).find(({ entry }) => entry.digest !== digest);
  if (!other) return undefined;
  const version = [other.entry.version, shortDigest(other.entry.digest)].filter(Boolean).join(' ');
  return diagnostic(
    'lock-conflict',
    `${other.path} locks another version of ${receipt.name} (${version}), and there is one copy ${where}.`,
  );
}
