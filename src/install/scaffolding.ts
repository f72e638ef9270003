import { existsSync, lstatSync, mkdirSync, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isThere, namesIn, removeFile } from './safe-write.js';
import type { MadeContainer } from './settings/edit.js';
import { readStateFile, writeStateFile } from './state-file.js';

/** What had to be made before a claim fitted: a folder, a file, or a container in a file. */
type Scaffold =
  | { kind: 'folder'; path: string }
  | { kind: 'file'; path: string; skeleton: string }
  | ({ kind: 'container'; path: string } & MadeContainer);

const identityOf = (scaffold: Scaffold) =>
  JSON.stringify([scaffold.kind, scaffold.path, 'at' in scaffold && scaffold.at]);

/** Shared by all plugins, so that the last one to leave a file takes away what the first one made. */
export class Scaffolding {
  readonly #file: string;

  constructor(storeFolder: string) {
    this.#file = join(storeFolder, 'scaffolding.json');
  }

  all(): Scaffold[] {
    return readStateFile<{ made: Scaffold[] }>(this.#file, ({ made }) => Array.isArray(made))?.made ?? [];
  }

  /** Called before the things are made, since after a kill nobody could tell them from the user's. */
  record(made: readonly Scaffold[]): void {
    if (made.length > 0) this.#save([...this.#without(made), ...made]);
  }

  forget(gone: readonly Scaffold[]): void {
    if (gone.length > 0) this.#save(this.#without(gone));
  }

  makeParents(path: string): void {
    const missing: Scaffold[] = [];
    for (let folder = dirname(path); !existsSync(folder); folder = dirname(folder))
      missing.push({ kind: 'folder', path: folder });
    this.record(missing);
    if (missing.length > 0) mkdirSync(dirname(path), { recursive: true });
  }

  removeEmptyFolders(): void {
    const folders = this.all().filter(({ kind }) => kind === 'folder');
    for (const { path } of folders.toSorted((a, b) => b.path.length - a.path.length)) {
      if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory() && namesIn(path).length === 0) rmdirSync(path);
    }
    this.forget(folders.filter(({ path }) => !isThere(path)));
  }

  #without(scaffolds: readonly Scaffold[]): Scaffold[] {
    const identities = scaffolds.map(identityOf);
    return this.all().filter((scaffold) => !identities.includes(identityOf(scaffold)));
  }

  #save(made: readonly Scaffold[]): void {
    if (made.length > 0) writeStateFile(this.#file, { made });
    else removeFile(this.#file);
  }
}
