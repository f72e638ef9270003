import type { PackProgress } from '../../pack/write-archives.js';
import { toStderr } from './streams.js';
import { isLive } from './terminal.js';

const QUIET_MS = 1500;
const LABELS = { scanning: 'Scanning for secrets', archiving: 'Archiving' };

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return power === 0 ? `${bytes} B` : `${(bytes / 1000 ** power).toFixed(1)} ${['kB', 'MB', 'GB'][power - 1]}`;
}

/** Shows on stderr how far a long run is: in one line on a terminal, and now and then in a log. A short run is silent. */
export async function withByteProgress<T>(
  run: (onProgress: (progress: PackProgress) => void) => Promise<T>,
): Promise<T> {
  let due = Date.now() + QUIET_MS;
  let hasOpenLine = false;
  try {
    return await run(({ step, done, total }) => {
      if (Date.now() < due) return;
      const line = `${LABELS[step]}: ${Math.floor((100 * done) / (total || 1))}% of ${formatBytes(total)}`;
      hasOpenLine = isLive;
      toStderr(hasOpenLine ? `\r${line}\x1b[K` : `${line}\n`);
      due = Date.now() + (hasOpenLine ? 100 : 5000);
    });
  } finally {
    if (hasOpenLine) toStderr('\r\x1b[K');
  }
}
