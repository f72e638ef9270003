import { closeSync, openSync, readSync } from 'node:fs';
import type { PluginFile } from './file.js';

const CHUNK_BYTES = 1024 * 1024;

/** A file's bytes in bounded memory. Each chunk is valid until the next is asked for. */
export function* chunksOf(file: PluginFile): Generator<Buffer> {
  if (file.diskPath === undefined || file.size <= CHUNK_BYTES) return yield file.read();
  const descriptor = openSync(file.diskPath, 'r');
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    for (let length = readSync(descriptor, buffer); length > 0; length = readSync(descriptor, buffer)) {
      yield buffer.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** The start of a file, of which no more is read. */
export function firstBytes(file: PluginFile, length: number): Buffer {
  if (file.size <= length) return file.read();
  const start = Buffer.alloc(length);
  let filled = 0;
  for (const chunk of chunksOf(file)) {
    filled += chunk.copy(start, filled);
    if (filled === length) break;
  }
  return start;
}

export function firstLine(file: PluginFile): string {
  const [chunk] = chunksOf(file);
  const head = chunk?.toString('utf8', 0, 512) ?? '';
  return head.split('\n', 1)[0] ?? '';
}
