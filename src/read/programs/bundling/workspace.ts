import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { asObject, asString, asStrings } from '../../../base/text/json.js';
import { looseValue } from '../../../base/text/parse-json.js';
import { DiskTree, foldersUp, pathWithin } from '../../../base/tree/disk.js';
import { parentOf, pathAndParents } from '../../../base/tree/file.js';
import { LEFT_OUT } from '../../../model/plugin.js';
import { repositoryTop } from '../../../source/repository-top.js';
import type { Located } from '../../load.js';
import { GitIgnores } from '../../shipping/ignore-rules.js';
import { outerIgnoreFiles } from '../../shipping/outer-ignores.js';
import { neverShipped } from '../../shipping/shipping-tree.js';

export const CODE_FILE = /\.[cm]?[jt]sx?$/;

export const jsonFileAt = (path: string) => asObject(looseValue(new TextDecoder().decode(readFileSync(path))));

export const isFile = (path: string) => existsSync(path) && statSync(path).isFile();

/** The files on disk that a plugin's bundled servers may be made from. Paths are real and absolute. */
export class Workspace {
  readonly root: string;
  /** The top of the plugin's repository, or else of its source. */
  readonly top: string;
  readonly #tree: DiskTree;
  readonly #ignores = new Map<string, GitIgnores>();
  /** The ignored folders from which code was taken, such as `dist`. */
  readonly #buildOutput = new Set<string>();

  constructor(private readonly located: Pick<Located, 'root' | 'tree' | 'surroundings'>) {
    const { root, surroundings } = located;
    const { root: sourceRoot = root, isArchive } = surroundings.source ?? {};
    const repository = isArchive ? undefined : repositoryTop(sourceRoot);
    // A home folder that is kept in git is no project, and a repository that ignores a plugin is not that plugin's.
    const isOwn = repository && !GitIgnores.hides(outerIgnoreFiles(sourceRoot, sourceRoot)) && !holdsHome(repository);
    this.root = root;
    this.top = isOwn ? repository : sourceRoot;
    this.#tree = new DiskTree(this.top);
  }

  holds(file: string): boolean {
    return pathWithin(this.top, file) !== undefined;
  }

  isInstalled(file: string): boolean {
    return pathWithin(this.top, file)?.split('/').includes('node_modules') === true;
  }

  /** Why a file must not be taken in, if so. */
  refusal(file: string): string | undefined {
    const barred = this.#barred(file);
    if (barred || this.isInstalled(file)) return barred;
    const inPlugin = pathWithin(this.root, file);
    const isCode = CODE_FILE.test(file);
    if (inPlugin === undefined && !isCode && basename(file) !== 'package.json' && !this.#isInOtherPackage(file))
      return 'it is no code, and belongs to neither the plugin nor a package';
    if (inPlugin !== undefined && !this.located.tree.entry(inPlugin).leftOut) return undefined;

    const path = pathWithin(this.top, file) as string;
    const folder = [...pathAndParents(parentOf(path))].findLast((each) => this.#isIgnored(each, '/'));
    if (folder === undefined) return this.#isIgnored(path) ? LEFT_OUT.ignored : undefined;
    if (isCode) this.#buildOutput.add(folder);
    return this.#buildOutput.has(folder) ? undefined : LEFT_OUT.ignored;
  }

  /** The configuration that esbuild applies to a file. */
  tsconfigOf(file: string): string | undefined {
    const candidates = (folder: string) => ['tsconfig.json', 'jsconfig.json'].map((name) => join(folder, name));
    return foldersUp(dirname(file)).flatMap(candidates).find(isFile);
  }

  /** The first file that must not be read, of a configuration and those that it extends. */
  refusedTsconfig(config: string, seen = new Set<string>()): { file: string; cause: string } | undefined {
    const file = realpathSync.native(config);
    const cause = this.#barred(file);
    if (cause || seen.has(file)) return cause ? { file, cause } : undefined;
    seen.add(file);
    const bases = asStrings([jsonFileAt(file).extends].flat()).flatMap((base) => extendedBy(file, base));
    return bases.map((base) => this.refusedTsconfig(base, seen)).find(Boolean);
  }

  #barred(file: string): string | undefined {
    const path = pathWithin(this.top, file);
    if (path === undefined) return "it is outside the plugin's repository";
    const reason = [...pathAndParents(path)].map(neverShipped).find(Boolean);
    return reason && LEFT_OUT[reason];
  }

  #isInOtherPackage(file: string): boolean {
    const folder = foldersUp(dirname(file)).find((each) => existsSync(join(each, 'package.json')));
    return folder !== undefined && pathWithin(folder, this.root) === undefined;
  }

  #isIgnored(path: string, ending = ''): boolean {
    return this.#ignoresIn(parentOf(path)).ignores(path + ending);
  }

  #ignoresIn(folder: string): GitIgnores {
    const outer = () =>
      folder ? this.#ignoresIn(parentOf(folder)) : GitIgnores.above(outerIgnoreFiles(this.top, this.top));
    const ignores = this.#ignores.get(folder) ?? outer().entering(this.#tree, folder);
    this.#ignores.set(folder, ignores);
    return ignores;
  }
}

function holdsHome(folder: string): boolean {
  return existsSync(homedir()) && pathWithin(folder, realpathSync.native(homedir())) !== undefined;
}

/** Each file that an `extends` may mean. */
function extendedBy(config: string, base: string): string[] {
  const isPath = base.startsWith('.') || isAbsolute(base);
  const places = isPath ? [dirname(config)] : foldersUp(dirname(config)).map((each) => join(each, 'node_modules'));
  const filesAt = (path: string) => {
    const manifest = join(path, 'package.json');
    const named = isFile(manifest) ? asString(jsonFileAt(manifest).tsconfig) : undefined;
    return [path, `${path}.json`, resolve(path, named ?? 'tsconfig.json')].filter(isFile);
  };
  return places.map((place) => filesAt(resolve(place, base))).find((files) => files.length > 0) ?? [];
}
