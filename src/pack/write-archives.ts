import { createHash } from 'node:crypto';
import { closeSync, constants, copyFileSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { limitFunction } from 'p-limit';
import { archiveBytes } from './archive.js';
import type { PlannedArchive } from './plan.js';
import type { PreparedRelease } from './prepare.js';
import type { Asset } from './release-manifest.js';
import { totalSize } from './snapshot.js';

export interface PackProgress {
  step: 'scanning' | 'archiving';
  /** Bytes of input. */
  done: number;
  total: number;
}

/** As many as Node has threads to compress on. */
const ARCHIVES_AT_ONCE = 4;

/** Makes every archive and measures it. Without a folder, nothing is written. */
export async function writeArchives(
  { archives, recipe }: PreparedRelease,
  folder: string | undefined,
  onProgress?: (progress: PackProgress) => void,
): Promise<Asset[]> {
  const distinct = new Map(archives.map((archive) => [archive.identity, archive]));
  const total = totalSize([...distinct.values()].flatMap(({ files }) => [...files.values()]));
  let done = 0;
  const onRead = (bytes: number) => {
    done += bytes;
    onProgress?.({ step: 'archiving', done, total });
  };

  const made = new Map<string, Omit<Asset, 'kind'>>();
  const failures: unknown[] = [];
  const make = async ({ name, format, files, identity }: PlannedArchive) => {
    const bytes = archiveBytes(format, files, recipe.epoch, onRead);
    const measured = await drain(bytes, folder && join(folder, name), () => failures.length > 0);
    if (measured) made.set(identity, { name, ...measured });
  };
  const makeInTurn = limitFunction(make, { concurrency: ARCHIVES_AT_ONCE });
  // The marketplace is the last and by far the largest, so it starts first.
  const waiting = [...distinct.values()].reverse();
  // All must have stopped before a failure has the folder removed.
  await Promise.all(waiting.map((archive) => makeInTurn(archive).catch((error) => failures.push(error))));
  if (failures.length > 0) throw failures[0];

  return archives.map(({ name, identity, plugin }) => {
    const { name: original, size, sha256 } = made.get(identity) as Asset;
    if (folder && original !== name)
      copyFileSync(join(folder, original), join(folder, name), constants.COPYFILE_FICLONE);
    return { name, kind: plugin === undefined ? 'marketplace' : 'bundle', size, sha256 };
  });
}

async function drain(bytes: AsyncIterable<Buffer>, path: string | undefined, isCancelled: () => boolean) {
  const hash = createHash('sha256');
  const descriptor = path ? openSync(path, 'wx') : undefined;
  let size = 0;
  try {
    for await (const chunk of bytes) {
      if (isCancelled()) return undefined;
      hash.update(chunk);
      size += chunk.length;
      if (descriptor !== undefined) writeFileSync(descriptor, chunk);
    }
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
  return { size, sha256: hash.digest('hex') };
}
