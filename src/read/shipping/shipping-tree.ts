import type { Ignore } from 'ignore';
import { LIMITS } from '../../base/limits.js';
import { asObject, asStrings } from '../../base/text/json.js';
import { parentOf, pathAndParents, withheldFile } from '../../base/tree/file.js';
import { childPath, type Entry, type FileTree, insidePath, type LeftOutReason } from '../../base/tree/tree.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { LEFT_OUT } from '../../model/plugin.js';
import { catalogPaths, manifestPaths } from '../../model/registry.js';
import {
  DEFAULT_BUILD_FOLDER,
  DEFAULT_RELEASE_FOLDER,
  GENERATED_FOLDER,
  NAMESPACE,
  OUTPUT_MARKER,
} from '../../model/settings.js';
import { MANIFEST_FILE, SERVERS_FILE, SKILLS_FOLDER } from '../../model/standard.js';
import { hasPortableManifest, peekObject } from '../formats.js';
import { RECORD_FILE } from '../record.js';
import { AllowList, GitIgnores, type OuterIgnoreFile, patterns } from './ignore-rules.js';

/** What a plugin's own folder does not say. Paths are from that folder. */
export interface Surroundings {
  outerIgnores?: readonly OuterIgnoreFile[];
  /** Where this run writes, when that is inside the plugin. */
  outputFolder?: string;
  /** The folders of git submodules that were not fetched. */
  unfetched?: readonly string[];
  /** The real folder of the whole source. An archive is no part of whatever repository it was unpacked in. */
  source?: { root: string; isArchive: boolean };
}

const NEVER_SHIPPED: [LeftOutReason, RegExp][] = [
  ['version-control', /(?:^|\/)\.(?:git|hg|svn|jj|bzr)$/],
  ['litter', /(?:^|\/)(?:\.DS_Store|\._[^/]*|(?:T|eht)humbs\.db|[dD]esktop\.ini|__MACOSX)$|:Zone\.Identifier$/],
  ['scenario', /^dev\.plugport\/scenarios$/],
  // With the copies that editors and file managers leave: `.env~`, `#.env#`, `..env.swp`, `.env copy`.
  ['env-file', /(?:^|\/)\.?#?\.env(?:rc)?(?:[.~# _-][^/]*)?(?<![._-](?:example|sample|template))$/],
  // By the clients' shared habit: `CLAUDE.local.md`, and `*.local.json`, `*.local.md` or `worktrees` in a client's dot folder.
  [
    'personal',
    /(?:^|\/)(?:[A-Z]+\.local\.md|\.[^/]+\/(?:[^/]+\.local\.(?:json|md)|worktrees|[^/]+\/settings\.local\.json))$/,
  ],
];

export const neverShipped = (path: string) => NEVER_SHIPPED.find(([, pattern]) => pattern.test(path))?.[0];

export function isOutputFolder(tree: FileTree, path: string): boolean {
  const isDefault = path === DEFAULT_BUILD_FOLDER || path === DEFAULT_RELEASE_FOLDER || path === GENERATED_FOLDER;
  return isDefault || tree.entry(childPath(path, OUTPUT_MARKER)).kind === 'file';
}

export function partFoldersOf(adapters: readonly Adapter[], extensions: object = {}): string[] {
  const namespaces = adapters.flatMap(({ dialect }) => dialect?.namespace?.name ?? []);
  return [SKILLS_FOLDER, NAMESPACE, ...namespaces, ...Object.keys(extensions)];
}

/**
 * A source as every reader sees it. What does not ship is marked, and such a file has no contents, so that no reader
 * can copy or quote it.
 */
export class ShippingTree implements FileTree {
  readonly #allowed: AllowList | undefined;
  readonly #excluded: Ignore;
  readonly #parts: ReadonlySet<string>;
  readonly #manifests: ReadonlySet<string>;
  readonly #catalogs: ReadonlySet<string>;
  readonly #ignores = new Map<string, GitIgnores>();
  readonly #barredFolders = new Map<string, LeftOutReason | undefined>([['', undefined]]);
  readonly #entries = new Map<string, Entry>();

  constructor(
    private readonly whole: FileTree,
    adapters: readonly Adapter[],
    private readonly surroundings: Surroundings = {},
  ) {
    const manifest = hasPortableManifest(whole, adapters) ? peekObject(whole, MANIFEST_FILE) : {};
    const extensions = asObject(manifest.extensions);
    // A faulty setting is reported by its reader. What can be made of it here still holds files back.
    const { files, exclude } = asObject(extensions[NAMESPACE]);
    this.#allowed = files === undefined ? undefined : new AllowList(asStrings(files));
    this.#excluded = patterns(asStrings(exclude).map((pattern) => pattern.replace(/^(!?)\.\//, '$1/')));
    this.#parts = new Set([MANIFEST_FILE, SERVERS_FILE, ...partFoldersOf(adapters, extensions)]);
    this.#manifests = new Set(manifestPaths(adapters));
    this.#catalogs = new Set(catalogPaths(adapters));
  }

  entry(path: string): Entry {
    let entry = this.#entries.get(path);
    if (!entry) {
      entry = this.#marked(path);
      this.#entries.set(path, entry);
    }
    return entry;
  }

  list(folder: string): readonly string[] {
    return this.whole.list(folder);
  }

  #marked(asked: string): Entry {
    const [entry, path] = [this.whole.entry(asked), insidePath(asked)];
    if (path === undefined) return 'realPath' in entry ? { kind: 'refused', refusal: 'outside' } : entry;
    // Only a link back up makes a path so deep, and the rules are applied to each folder on the way.
    if (entry.kind !== 'missing' && path.split('/').length > 2 * LIMITS.folderDepth)
      return { kind: 'refused', refusal: 'loop' };
    const isUnfetched = this.surroundings.unfetched?.some((folder) => !folder || `${path}/`.startsWith(`${folder}/`));
    if (entry.kind === 'missing' && !isUnfetched) return entry;
    const isFolder = entry.kind === 'folder';
    const realPath = 'realPath' in entry ? entry.realPath : path;
    const barred = this.#barred(path, isFolder);
    // A harmless name must not carry `.env` or an ignored file along.
    const isLinkToBarred = realPath !== path && this.#barred(realPath, isFolder) !== undefined;
    const yieldsToList = !barred || barred === 'ignored' || (barred === 'output' && this.#barred(parentOf(path), true));
    const own = yieldsToList && this.#isUnlisted(path, isFolder) ? 'unlisted' : barred;
    const leftOut = own ?? (isLinkToBarred ? 'linked' : undefined);
    if (!leftOut) return isUnfetched ? { kind: 'refused', refusal: 'unfetched' } : entry;

    const isOurRecord = realPath === path && (path === RECORD_FILE || path.endsWith(`/${OUTPUT_MARKER}`));
    const isRead = isOurRecord || (!isLinkToBarred && this.#describesPlugin(path, barred));
    return entry.kind === 'file' && !isRead
      ? { ...entry, leftOut, file: withheldFile(entry.file, LEFT_OUT[leftOut]) }
      : { ...entry, leftOut };
  }

  /** A client's manifest counts whether or not `files` names it. A catalog is about the plugin, and no part of it. */
  #describesPlugin(path: string, barred: LeftOutReason | undefined): boolean {
    return this.#catalogs.has(path) ? !barred || barred === 'excluded' : !barred && this.#manifests.has(path);
  }

  /** What keeps a path from shipping under any name. Not being in `files` is no such thing. */
  #barred(path: string, isFolder: boolean): LeftOutReason | undefined {
    if (path === MANIFEST_FILE) return undefined;
    if (isFolder && this.#barredFolders.has(path)) return this.#barredFolders.get(path);
    const above = this.#barred(parentOf(path), true);
    // In an output folder, `output` is left for the files that would otherwise ship.
    const reason = above && above !== 'output' ? above : (this.#barredItself(path, isFolder) ?? above);
    if (isFolder) this.#barredFolders.set(path, reason);
    return reason;
  }

  #barredItself(path: string, isFolder: boolean): LeftOutReason | undefined {
    const never = neverShipped(path);
    if (never) return never;
    if (isFolder && (path === this.surroundings.outputFolder || isOutputFolder(this.whole, path))) return 'output';
    const subject = isFolder ? `${path}/` : path;
    if (this.#excluded.ignores(subject)) return 'excluded';
    return !this.#isNamed(path, isFolder) && this.#ignoresIn(parentOf(path)).ignores(subject) ? 'ignored' : undefined;
  }

  #isUnlisted(path: string, isFolder: boolean): boolean {
    if (!this.#allowed || path === '' || this.#parts.has(path.split('/', 1)[0] as string)) return false;
    return [...pathAndParents(path)].some((each) => !this.#isNamed(each, isFolder || each !== path));
  }

  #isNamed(path: string, isFolder: boolean): boolean {
    const subject = isFolder ? `${path}/` : path;
    return Boolean(this.#allowed?.names(subject) || (isFolder && this.#allowed?.reachesInto(subject)));
  }

  #ignoresIn(folder: string): GitIgnores {
    let ignores = this.#ignores.get(folder);
    if (!ignores) {
      const outer = folder ? this.#ignoresIn(parentOf(folder)) : GitIgnores.above(this.surroundings.outerIgnores ?? []);
      ignores = outer.entering(this.whole, folder);
      this.#ignores.set(folder, ignores);
    }
    return ignores;
  }
}
