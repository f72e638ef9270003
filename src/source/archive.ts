import {
  constants,
  copyFileSync,
  createWriteStream,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  symlinkSync,
} from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { LIMITS, SOURCE_LIMITS } from '../base/limits.js';
import { quote } from '../base/text/words.js';
import { chunksOf } from '../base/tree/chunks.js';
import { DiskFile, DiskTree } from '../base/tree/disk.js';
import { insidePath } from '../base/tree/tree.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { SKILLS_FOLDER } from '../model/standard.js';
import { type ArchiveEntry, tarEntries, zipEntries } from './archive-entries.js';

interface ExtractOptions {
  /** The archive's name in messages. */
  shownAs?: string;
  limits?: Pick<typeof SOURCE_LIMITS, 'archiveEntries' | 'unpackedBytes'>;
}

/**
 * Unpacks a zip or tar.gz into a new folder, which the caller deletes on failure. Nothing is written outside it:
 * links are made last, so no entry is ever written through one.
 */
export async function extractArchive(file: string, folder: string, options: ExtractOptions = {}): Promise<void> {
  const { shownAs = file, limits = SOURCE_LIMITS } = options;
  const entries = entriesOf(file, shownAs);
  mkdirSync(folder, { recursive: true });
  const extraction = new Extraction(realpathSync.native(folder), shownAs, limits);
  try {
    for await (const entry of entries) await extraction.add(entry);
    extraction.makeLinks();
  } catch (error) {
    if (error instanceof PlugportError || (error as NodeJS.ErrnoException).syscall) throw error;
    throw new PlugportError(
      'archive-invalid',
      `${shownAs} cannot be unpacked: ${(error as Error).message.replace(/\.$/, '')}.`,
    );
  }
}

/** Many archives wrap their contents in one folder. */
export function contentRoot(folder: string): string {
  const [only, ...others] = readdirSync(folder, { withFileTypes: true }).filter(
    ({ name }) => !/^(?:__MACOSX|\.DS_Store|\._.*)$/.test(name),
  );
  const isWrapper =
    only?.isDirectory() && others.length === 0 && !only.name.startsWith('.') && only.name !== SKILLS_FOLDER;
  return only && isWrapper ? join(folder, only.name) : folder;
}

function entriesOf(file: string, shownAs: string): AsyncIterable<ArchiveEntry> {
  const [head] = chunksOf(new DiskFile(file));
  const magic = head?.toString('hex', 0, 2);
  if (magic === '504b') return zipEntries(file);
  if (magic === '1f8b') return tarEntries(file);
  throw new PlugportError('source-not-found', `${shownAs} is not a folder, a zip or a tar.gz.`, { path: shownAs });
}

class Extraction {
  readonly #links = new Map<string, string>();
  #entries = 0;
  #bytes = 0;

  constructor(
    private readonly root: string,
    private readonly shownAs: string,
    private readonly limits: NonNullable<ExtractOptions['limits']>,
  ) {}

  async add(entry: ArchiveEntry): Promise<void> {
    const { name, kind } = entry;
    if (++this.#entries > this.limits.archiveEntries)
      throw this.#tooBig(`has over ${this.limits.archiveEntries} entries`);
    this.#count(entry.size);
    if (kind === 'special') throw this.#unsafe(name, 'is a FIFO or a device');
    const path = this.#inside(name);
    const destination = join(this.root, path);
    try {
      mkdirSync(kind === 'folder' ? destination : dirname(destination), { recursive: true });
      if (kind === 'symlink') this.#links.set(path, await entry.linkTarget());
      if (kind === 'hardlink') this.#copy(name, await entry.linkTarget(), destination);
      if (kind === 'file')
        await pipeline(
          entry.bytes(),
          createWriteStream(destination, { flags: 'wx', mode: entry.executable ? 0o755 : 0o644 }),
        );
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      throw code === 'EEXIST' || code === 'ENOTDIR' || code === 'EISDIR'
        ? this.#unsafe(name, 'clashes with another entry')
        : error;
    }
  }

  makeLinks(): void {
    const leadsOut = (path: string) => this.#unsafe(path, 'is a link that leads outside the archive');
    for (const [path, target] of this.#links) {
      if (isRooted(target) || insidePath(posix.join(posix.dirname(path), target.replaceAll('\\', '/'))) === undefined)
        throw leadsOut(path);
      if (lstatSync(join(this.root, path), { throwIfNoEntry: false }))
        throw this.#unsafe(path, 'clashes with another entry');
      symlinkSync(target, join(this.root, path));
    }
    // Links that each stay inside can lead out together.
    const tree = new DiskTree(this.root);
    for (const path of this.#links.keys()) {
      const entry = tree.entry(path);
      if (entry.kind === 'refused' && entry.refusal === 'outside') throw leadsOut(path);
    }
  }

  #copy(name: string, target: string, destination: string): void {
    const original = join(this.root, this.#inside(target));
    const stats = lstatSync(original, { throwIfNoEntry: false });
    if (!stats?.isFile()) throw this.#unsafe(name, 'is a hard link to no earlier file');
    this.#count(stats.size);
    copyFileSync(original, destination, constants.COPYFILE_EXCL);
  }

  #inside(name: string): string {
    if (isRooted(name) || name.split(/[/\\]/).includes('..')) throw this.#unsafe(name, 'leads outside the archive');
    if (name.includes('\0') || (process.platform === 'win32' && name.includes(':')))
      throw this.#unsafe(name, 'has an illegal name');
    if (name.split('/').length > LIMITS.folderDepth)
      throw this.#tooBig(`is more than ${LIMITS.folderDepth} folders deep`);
    return insidePath(name) ?? '';
  }

  #count(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes > this.limits.unpackedBytes)
      throw this.#tooBig(`unpacks to over ${this.limits.unpackedBytes / 2 ** 20} MB`);
  }

  #unsafe(name: string, cause: string): PlugportError {
    return new PlugportError('archive-unsafe', `In ${this.shownAs}, ${quote(name)} ${cause}.`);
  }

  #tooBig(cause: string): PlugportError {
    return new PlugportError('limit-exceeded', `${this.shownAs} ${cause}.`, {
      hint: 'If you trust it, unpack it yourself and name the folder.',
    });
  }
}

const isRooted = (path: string) => /^(?:[/\\]|[A-Za-z]:)/.test(path);
