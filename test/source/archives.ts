import { join } from 'node:path';
import { crc32, gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { folderWith } from '../support/folders.js';

// Written by hand, since a packing library would tidy the entries that these tests are about.

/** Entries are `{ name, text, mode, symlink, hardlink, type, size }`. */
export function tarGz(entries) {
  const blocks = entries.flatMap(({ name, text = '', mode = 0o644, symlink, hardlink, type, size }) => {
    const body = Buffer.from(text);
    const kind = type ?? (symlink ? 'SymbolicLink' : hardlink ? 'Link' : name.endsWith('/') ? 'Directory' : 'File');
    const header = new Header({
      path: name,
      mode,
      type: kind,
      size: size ?? body.length,
      linkpath: symlink ?? hardlink,
    });
    header.encode();
    return [header.block, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

export function zip(entries) {
  const numbers = (width, ...values) =>
    Buffer.concat(values.map((value) => Buffer.from(value.toString(16).padStart(width * 2, '0'), 'hex').reverse()));
  let files = Buffer.alloc(0);
  const directory = [];
  for (const { name, text = '', mode = 0o644, symlink } of entries) {
    const [path, body] = [Buffer.from(name), Buffer.from(symlink ?? text)];
    const common = [
      numbers(2, 20, 0, 0, 0, 33),
      numbers(4, crc32(body), body.length, body.length),
      numbers(2, path.length, 0),
    ];
    const attributes = ((symlink ? 0o120000 : 0o100000) + mode) * 2 ** 16;
    directory.push(
      numbers(4, 0x02014b50),
      numbers(2, 0x314),
      ...common,
      numbers(2, 0, 0, 0),
      numbers(4, attributes, files.length),
      path,
    );
    files = Buffer.concat([files, numbers(4, 0x04034b50), ...common, path, body]);
  }
  const listing = Buffer.concat(directory);
  const end = [
    numbers(4, 0x06054b50),
    numbers(2, 0, 0, entries.length, entries.length),
    numbers(4, listing.length, files.length),
    numbers(2, 0),
  ];
  return Buffer.concat([files, listing, ...end]);
}

export const saved = (bytes, name = 'plugin.archive') => join(folderWith({ [name]: bytes }), name);

/** The entries for what `portableFiles` gives. */
export function entriesFor(files, prefix = '') {
  return Object.entries(files)
    .filter(([, content]) => content !== undefined)
    .map(([name, content]) => ({
      name: prefix + name,
      text: typeof content === 'string' ? content : JSON.stringify(content),
    }));
}
