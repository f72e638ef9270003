import type { Ignore } from 'ignore';
import { PlugportError } from '../diagnostics/error.js';
import { LIMITS } from '../limits.js';
import type { LeftOutReason } from '../model/plugin.js';
import {
  DEFAULT_BUILD_FOLDER,
  DEFAULT_RELEASE_FOLDER,
  GENERATED_FOLDER,
  OUTPUT_MARKER,
  type Settings,
} from '../model/settings.js';
import { MANIFEST_FILE, SERVERS_FILE, SKILLS_FOLDER } from '../model/standard.js';
import { lenientTextOf, type PluginFile } from '../tree/file.js';
import { childPath, type FileTree, fileAt, type Refusal } from '../tree/tree.js';
import { AllowList, GitIgnores, type OuterIgnoreFile, patterns } from './ignore-rules.js';

export interface Selection {
  files: Map<string, PluginFile>;
  leftOut: Map<string, LeftOutReason>;
  /** Paths that would ship, and cannot. */
  refused: Map<string, Refusal>;
}

export interface ShippingRules extends Pick<Settings, 'files' | 'exclude'> {
  outerIgnores?: readonly OuterIgnoreFile[];
  /** Top-level folders that hold components, beside `skills`. */
  componentFolders?: readonly string[];
  /** Where this run writes, when that is inside the plugin. */
  outputFolder?: string;
  /** The tree holds only files that were chosen to ship already. */
  preselected?: boolean;
}

const NEVER_SHIPPED: [LeftOutReason, RegExp][] = [
  ['version-control', /^\.(?:git|hg|svn|jj|bzr)$/],
  ['litter', /^(?:\.DS_Store|\._.*|Thumbs\.db|ehthumbs\.db|[dD]esktop\.ini|__MACOSX|.*:Zone\.Identifier)$/],
];
const ENV_FILE = /^\.env(?:\..*)?$/;
const ENV_TEMPLATE = /\.(?:example|sample|template)$/;

/** Decides which files ship. Links inside the root become the files they lead to. */
export function selectFiles(tree: FileTree, rules: ShippingRules): Selection {
  const walk = new Walk(tree, rules);
  walk.visit('', GitIgnores.above(rules.outerIgnores ?? []), ['']);
  return walk.selection;
}

export function isOutputFolder(tree: FileTree, path: string): boolean {
  const isDefault = path === DEFAULT_BUILD_FOLDER || path === DEFAULT_RELEASE_FOLDER || path === GENERATED_FOLDER;
  return isDefault || tree.entry(childPath(path, OUTPUT_MARKER)).kind === 'file';
}

class Walk {
  readonly selection: Selection = { files: new Map(), leftOut: new Map(), refused: new Map() };
  readonly #allowed: AllowList | undefined;
  readonly #excluded: Ignore | undefined;
  #visited = 0;
  #bytes = 0;

  constructor(
    private readonly tree: FileTree,
    private readonly rules: ShippingRules,
  ) {
    this.#allowed = rules.files && new AllowList(rules.files);
    this.#excluded = rules.exclude && patterns(rules.exclude.map((pattern) => pattern.replace(/^(!?)\.\//, '$1/')));
  }

  /** `ancestors` holds the real path of each folder on the way here, to notice a link back up. */
  visit(folder: string, outerIgnores: GitIgnores, ancestors: readonly string[]): void {
    const { tree, selection } = this;
    if (ancestors.length - 1 > LIMITS.folderDepth)
      throw tooBig(`${folder} is more than ${LIMITS.folderDepth} folders deep`);
    const gitignore = lenientTextOf(fileAt(tree, childPath(folder, '.gitignore')));
    const ignores = gitignore === undefined ? outerIgnores : outerIgnores.with(folder, gitignore);

    for (const name of tree.list(folder)) {
      if (++this.#visited > LIMITS.filesPerPlugin)
        throw tooBig(`It has over ${LIMITS.filesPerPlugin.toLocaleString('en')} files and folders`);
      const path = childPath(folder, name);
      const entry = tree.entry(path);
      const isFolder = entry.kind === 'folder';
      const realPath = 'realPath' in entry ? entry.realPath : path;
      const subject = isFolder ? `${path}/` : path;
      const forbidden = this.rules.preselected ? undefined : this.#forbidden(path, realPath, isFolder);
      const unwanted = this.rules.preselected ? undefined : (forbidden ?? this.#unwanted(subject, ignores));
      const mustPassThrough = unwanted && !forbidden && isFolder && this.#allowed?.reachesInto(subject);

      if (unwanted && !mustPassThrough) selection.leftOut.set(path, unwanted);
      else if (entry.kind === 'file') this.#ship(path, entry.file);
      else if (entry.kind === 'refused') selection.refused.set(path, entry.refusal);
      else if (ancestors.some((above) => `${above}/`.startsWith(`${realPath}/`) || realPath === ''))
        selection.refused.set(path, 'loop');
      else this.visit(path, ignores, [...ancestors, realPath]);
    }
  }

  #ship(path: string, file: PluginFile): void {
    this.#bytes += file.size;
    this.selection.files.set(path, file);
    if (this.#bytes <= LIMITS.bytesPerPlugin) return;
    const [largest] = [...this.selection.files].reduce((most, each) => (each[1].size > most[1].size ? each : most));
    throw tooBig(`Its files hold over ${LIMITS.bytesPerPlugin / 2 ** 30} GB, and the largest is ${largest}`);
  }

  #forbidden(path: string, realPath: string, isFolder: boolean): LeftOutReason | undefined {
    if (path === MANIFEST_FILE) return undefined;
    // A link's target counts too: a harmless name must not carry `.env` or `.git/config` along.
    const name = path.slice(path.lastIndexOf('/') + 1);
    const names = realPath === path ? [name] : [name, ...realPath.split('/')];
    const never = NEVER_SHIPPED.find(([, pattern]) => names.some((candidate) => pattern.test(candidate)));
    if (never) return never[0];
    if (names.some((candidate) => ENV_FILE.test(candidate) && !ENV_TEMPLATE.test(candidate))) return 'env-file';
    if (isFolder && (path === this.rules.outputFolder || isOutputFolder(this.tree, path))) return 'output';
    return this.#excluded?.ignores(isFolder ? `${path}/` : path) ? 'excluded' : undefined;
  }

  #unwanted(subject: string, ignores: GitIgnores): LeftOutReason | undefined {
    if (subject === MANIFEST_FILE || subject === SERVERS_FILE || this.#allowed?.names(subject)) return undefined;
    const top = subject.slice(0, Math.max(0, subject.indexOf('/')));
    const isComponent = top === SKILLS_FOLDER || this.rules.componentFolders?.includes(top);
    if (this.#allowed && !isComponent) return 'unlisted';
    return ignores.ignores(subject) ? 'ignored' : undefined;
  }
}

function tooBig(cause: string): PlugportError {
  return new PlugportError('limit-exceeded', `The plugin is too big. ${cause}.`);
}
