import { createReadStream, type Stats } from 'node:fs';
import { Readable } from 'node:stream';
import { deflateRawSync } from 'node:zlib';
import { TarArchive, ZipArchive } from 'archiver';
import { displayPath } from '../base/text/display-path.js';
import { chunksOf } from '../base/tree/chunks.js';
import { type Files, type PluginFile, sortedFiles } from '../base/tree/file.js';
import type { ArchiveFormat } from '../model/contract/release-form.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { SMALL_FILE_BYTES, totalSize } from './snapshot.js';

/** Deflating a file this small saves a few hundred bytes, and costs more time than all the rest of its packing. */
const STORED_BELOW_BYTES = 1024;
const SAMPLED_FROM_BYTES = 32 * 1024 * 1024;
/** Fixed, since a compressor's output may depend on how its input is cut up. */
const STREAM_CHUNK_BYTES = 256 * 1024;
const GZIP_SYSTEM_OFFSET = 9;
const GZIP_SYSTEM_UNIX = 3;

/**
 * An archive's bytes, in bounded memory. They depend on nothing but the files' paths, run bits and contents, and `epoch`.
 * `onRead` is told of each piece of input.
 */
export async function* archiveBytes(
  format: ArchiveFormat,
  files: Files,
  epoch: number,
  onRead: (bytes: number) => void,
): AsyncGenerator<Buffer> {
  if (format === 'ready') {
    onRead(totalSize(files.values()));
    return yield* [...files.values()].map((file) => file.read());
  }
  const dense = new Set([...new Set(files.values())].filter(isDense));
  // A gzip stream has one level for all its files.
  const isMostlyDense =
    totalSize([...files.values()].filter((file) => dense.has(file))) > 0.95 * totalSize(files.values());
  const gzipOptions = { level: isMostlyDense ? 0 : 6, chunkSize: STREAM_CHUNK_BYTES };
  const archive = format === 'zip' ? new ZipArchive() : new TarArchive({ gzip: true, gzipOptions });
  const date = new Date(epoch * 1000);
  const waiting = sortedFiles(files).values();

  let streaming: Readable | undefined;
  archive.once('close', () => streaming?.destroy());

  const append = (name: string, file: PluginFile) => {
    const store = file.size < STORED_BELOW_BYTES || dense.has(file);
    const entry = { name, date, mode: file.executable ? 0o755 : 0o644, store };
    if (file.diskPath === undefined || file.size <= SMALL_FILE_BYTES) {
      onRead(file.size);
      return archive.append(file.read(), entry);
    }
    const stream = Readable.from(streamed(file.diskPath, file.size, onRead), { objectMode: false });
    stream.on('error', (error) => archive.destroy(error));
    streaming = stream;
    // Without a size, the tar writer would collect the whole stream to learn it.
    return archive.append(stream, { ...entry, stats: { size: file.size } as Stats });
  };
  // One entry at a time, so that only one file is open or in memory.
  const appendNext = () => {
    try {
      const { value: next } = waiting.next();
      if (next) append(...next);
      else archive.finalize().catch((error) => archive.destroy(error));
    } catch (error) {
      archive.destroy(error as Error);
    }
  };
  archive.on('entry', appendNext);
  appendNext();

  let offset = 0;
  for await (const chunk of archive as AsyncIterable<Buffer>) {
    // A gzip header names the system that wrote it.
    if (format === 'tar.gz' && offset === 0) chunk[GZIP_SYSTEM_OFFSET] = GZIP_SYSTEM_UNIX;
    offset += chunk.length;
    yield chunk;
  }
}

/** Whether a very large file is compressed already, going by a sample. Deflating it again would take minutes for nothing. */
function isDense(file: PluginFile): boolean {
  if (file.size < SAMPLED_FROM_BYTES) return false;
  const [, sample = Buffer.alloc(0)] = chunksOf(file);
  return deflateRawSync(sample, { level: 1 }).length > 0.99 * sample.length;
}

async function* streamed(path: string, size: number, onRead: (bytes: number) => void): AsyncGenerator<Buffer> {
  let read = 0;
  for await (const chunk of createReadStream(path, { highWaterMark: STREAM_CHUNK_BYTES })) {
    read += chunk.length;
    if (read > size) break;
    onRead(chunk.length);
    yield chunk;
  }
  if (read === size) return;
  const hint = 'Let the build that writes it finish, then pack again.';
  throw new PlugportError('file-system-error', `${displayPath(path)} changed while it was being packed.`, { hint });
}
