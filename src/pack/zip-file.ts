import { requirePackage } from '../base/require-package.js';
import { type Files, type PluginFile, sortedFiles } from '../base/tree/file.js';

/** A zip without the Zip64 extension counts its entries in 16 bits. */
export const MOST_ZIP_ENTRIES = 0xfffe;

const UNIX = 3;

/** A zip that is a file of a bundle. It is made on first use, from nothing but the files' paths, run bits and contents. */
export function zipFile(files: Files): PluginFile {
  let bytes: Buffer | undefined;
  const read = () => {
    bytes ??= zipped(files);
    return bytes;
  };
  return {
    executable: false,
    get size() {
      return read().length;
    },
    read,
  };
}

function zipped(files: Files): Buffer {
  const { Zip, ZipDeflate } = requirePackage<typeof import('fflate')>('fflate');
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  for (const [path, file] of sortedFiles(files)) {
    // A zip holds local times, so this one is the same in every time zone.
    const details = { mtime: new Date(2000, 0, 1, 12), os: UNIX, attrs: (file.executable ? 0o100755 : 0o100644) << 16 };
    const entry = Object.assign(new ZipDeflate(path, { level: 6 }), details);
    zip.add(entry);
    entry.push(file.read(), true);
  }
  zip.end();
  return Buffer.concat(chunks);
}
