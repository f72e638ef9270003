import { isUtf8 } from 'node:buffer';
import type { EventEmitter } from 'node:events';
import { createReadStream } from 'node:fs';
import { PassThrough, type Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { crc32, createGunzip } from 'node:zlib';
import { Parser, type ReadEntry } from 'tar';
import yauzl from 'yauzl';

/** One entry as the archive states it. Nothing about it has been checked. */
export interface ArchiveEntry {
  name: string;
  kind: 'file' | 'folder' | 'symlink' | 'hardlink' | 'special';
  size: number;
  executable: boolean;
  /** The readers never give more than `size` bytes. */
  bytes(): AsyncIterable<Buffer>;
  linkTarget(): Promise<string>;
}

const MAX_LINK_BYTES = 4096;
/** By the type bits of a Unix mode, which a zip made on Windows leaves at 0. */
const ZIP_KINDS = new Map<number, ArchiveEntry['kind']>([
  [0, 'file'],
  [0o10, 'file'],
  [0o4, 'folder'],
  [0o12, 'symlink'],
]);
const TAR_KINDS: Record<string, ArchiveEntry['kind']> = {
  File: 'file',
  OldFile: 'file',
  ContiguousFile: 'file',
  Directory: 'folder',
  SymbolicLink: 'symlink',
  Link: 'hardlink',
};

export async function* zipEntries(file: string): AsyncGenerator<ArchiveEntry> {
  const zip = await yauzl.openPromise(file, { decodeStrings: false });
  for await (const entry of zip.eachEntry()) {
    const { fileNameRaw, generalPurposeBitFlag, extraFields, uncompressedSize: size } = entry;
    // Finder writes UTF-8 names without saying so.
    const name = isUtf8(fileNameRaw)
      ? fileNameRaw.toString()
      : yauzl.getFileNameLowLevel(generalPurposeBitFlag, fileNameRaw, extraFields, false);
    const mode = entry.externalFileAttributes >>> 16;
    async function* bytes() {
      if (entry.isEncrypted()) throw new Error(`${name} is encrypted`);
      let checksum = 0;
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
      if (checksum !== entry.crc32) throw new Error(`${name} fails its checksum`);
    }
    yield {
      // PowerShell separates folders with backslashes.
      name: name.replaceAll('\\', '/'),
      kind: /[/\\]$/.test(name) ? 'folder' : (ZIP_KINDS.get(mode >> 12) ?? 'special'),
      size,
      executable: (mode & 0o100) !== 0,
      bytes,
      linkTarget: () =>
        size > MAX_LINK_BYTES ? Promise.reject(new Error(`the link ${name} is too long`)) : text(bytes()),
    };
  }
}

export async function* tarEntries(file: string): AsyncGenerator<ArchiveEntry> {
  const parser = new Parser({ strict: true });
  const [input, unzipped] = [createReadStream(file), createGunzip()];
  const entries = new PassThrough({ objectMode: true });
  let current: ReadEntry | undefined;
  const fail = (error: Error) => {
    current?.destroy(error);
    entries.destroy(error);
  };
  for (const stream of [input, unzipped, parser as EventEmitter]) stream.on('error', fail);
  parser.on('entry', (entry: ReadEntry) => entries.write(entry.on('error', () => {})));
  parser.on('ignoredEntry', (entry: ReadEntry) =>
    fail(new Error(`${entry.path} is an entry of the type ${entry.type}`)),
  );
  parser.on('end', () => entries.end());
  input.pipe(unzipped).pipe(parser as unknown as Writable);
  try {
    for await (const entry of entries as AsyncIterable<ReadEntry>) {
      current = entry;
      yield {
        name: entry.path,
        kind: TAR_KINDS[entry.type] ?? 'special',
        size: entry.size,
        executable: ((entry.mode ?? 0) & 0o100) !== 0,
        bytes: () => entry,
        linkTarget: async () => entry.linkpath ?? '',
      };
      entry.resume();
    }
  } finally {
    input.destroy();
    unzipped.destroy();
  }
}
