import {
  type Dirent,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { dirname, isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import type { Files, PluginFile } from './file.js';
import { childPath, type Entry, type FileTree, type Refusal } from './tree.js';

const MISSING: Entry = { kind: 'missing' };
const refused = (refusal: Refusal): Entry => ({ kind: 'refused', refusal });

/** `path` as a `/`-separated path from `root`, or `undefined` when it is not inside. */
export function pathWithin(root: string, path: string): string | undefined {
  const inside = relative(root, path);
  if (inside === '..' || inside.startsWith(`..${sep}`) || isAbsolute(inside)) return undefined;
  return inside.split(sep).join('/');
}

/** A folder and those above it, nearest first. */
export function foldersUp(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))];
}

export class DiskFile implements PluginFile {
  #stats: Stats | undefined;

  constructor(readonly diskPath: string) {}

  get executable(): boolean {
    return (this.#stat().mode & 0o100) !== 0;
  }

  get size(): number {
    return this.#stat().size;
  }

  read(): Buffer {
    return readFileSync(this.diskPath);
  }

  #stat(): Stats {
    this.#stats ??= statSync(this.diskPath);
    return this.#stats;
  }
}

/** Names are matched against folder listings, so `skill.md` is not `SKILL.md` on any file system. */
export class DiskTree implements FileTree {
  readonly root: string;
  readonly #listings = new Map<string, Map<string, Dirent>>();
  readonly #entries = new Map<string, Entry>([['', { kind: 'folder', realPath: '' }]]);

  constructor(folder: string) {
    this.root = realpathSync.native(folder);
  }

  entry(path: string): Entry {
    let entry = this.#entries.get(path);
    if (entry) return entry;
    // Most paths are asked for right after their folder.
    const nameStart = path.lastIndexOf('/') + 1;
    const parent = nameStart > 0 ? this.#entries.get(path.slice(0, nameStart - 1)) : undefined;
    entry = parent ?? { kind: 'folder', realPath: '' };
    for (const name of parent ? [path.slice(nameStart)] : path.split('/')) {
      if (entry.kind !== 'folder') return entry.kind === 'refused' ? entry : MISSING;
      if (name !== '' && name !== '.') entry = this.#child(entry.realPath, name);
    }
    return entry;
  }

  list(folder: string): readonly string[] {
    const entry = this.entry(folder);
    return entry.kind === 'folder' ? [...this.#listing(entry.realPath).keys()].sort() : [];
  }

  #child(folder: string, name: string): Entry {
    if (name === '..') return folder === '' ? refused('outside') : this.entry(posix.dirname(folder));
    const path = childPath(folder, name);
    let entry = this.#entries.get(path);
    if (!entry) {
      const dirent = this.#listing(folder).get(name);
      if (!dirent) return MISSING;
      // Node lists such a name with a replacement character, by which the file cannot be opened.
      if (name.includes('\ufffd') && !existsSync(join(this.root, path))) return refused('misnamed');
      entry = dirent.isSymbolicLink() ? this.#follow(path) : this.#classify(path, dirent);
      this.#entries.set(path, entry);
    }
    return entry;
  }

  /** A real path is normal already, and `join` would go over it again for each of thousands of files. */
  #onDisk(realPath: string): string {
    return sep === '/' && realPath !== '' && this.root !== '/' ? `${this.root}/${realPath}` : join(this.root, realPath);
  }

  #classify(realPath: string, type: Dirent | Stats): Entry {
    if (type.isFile()) return { kind: 'file', realPath, file: new DiskFile(this.#onDisk(realPath)) };
    return type.isDirectory() ? { kind: 'folder', realPath } : refused('special');
  }

  #follow(path: string): Entry {
    const link = join(this.root, path);
    try {
      const target = realpathSync.native(link);
      const realPath = pathWithin(this.root, target);
      return realPath === undefined ? refused('outside') : this.#classify(realPath, statSync(target));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'ELOOP') return refused('loop');
      if (pathWithin(this.root, resolve(dirname(link), readlinkSync(link))) === undefined) return refused('outside');
      return refused(code === 'EACCES' ? 'unreadable' : 'broken');
    }
  }

  #listing(realPath: string): Map<string, Dirent> {
    let listing = this.#listings.get(realPath);
    if (!listing) {
      const dirents = readdirSync(this.#onDisk(realPath), { withFileTypes: true });
      listing = new Map(dirents.map((dirent) => [dirent.name, dirent]));
      this.#listings.set(realPath, listing);
    }
    return listing;
  }
}

/** The regular files below a folder that plugport wrote, and so knows to hold no link. */
export function filesIn(folder: string, prefix = '', found = new Map<string, PluginFile>()): Files {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) filesIn(path, `${prefix}${entry.name}/`, found);
    else if (entry.isFile()) found.set(prefix + entry.name, new DiskFile(path));
  }
  return found;
}
