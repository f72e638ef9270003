import ignore, { type Ignore } from 'ignore';
import { lenientTextOf } from '../../base/tree/file.js';
import { childPath, type FileTree, fileAt } from '../../base/tree/tree.js';

/** A list of ignores outside the plugin. `prefix` leads from its folder to the plugin's root: empty, or ending in `/`. */
export interface OuterIgnoreFile {
  prefix: string;
  text: string;
}

export function patterns(lines: string | readonly string[]): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(lines as string[]);
}

/** The `.gitignore` files that apply in one folder, innermost first. */
export class GitIgnores {
  private constructor(private readonly layers: readonly { rules: Ignore; pathOf(path: string): string }[]) {}

  static above(outer: readonly OuterIgnoreFile[]): GitIgnores {
    // A plugin inside an ignored folder was named on purpose, and is no part of that repository.
    return GitIgnores.#of(GitIgnores.hides(outer) ? [] : outer);
  }

  /** Whether the lists ignore the plugin's own folder. */
  static hides(outer: readonly OuterIgnoreFile[]): boolean {
    return GitIgnores.#of(outer.filter(({ prefix }) => prefix !== '')).ignores('');
  }

  static #of(outer: readonly OuterIgnoreFile[]): GitIgnores {
    return new GitIgnores(
      outer.map(({ prefix, text }) => ({ rules: patterns(text), pathOf: (path) => prefix + path })),
    );
  }

  /** With the folder's own `.gitignore`, if it has one. */
  entering(tree: FileTree, folder: string): GitIgnores {
    const text = lenientTextOf(fileAt(tree, childPath(folder, '.gitignore')));
    if (text === undefined) return this;
    const pathOf = (path: string) => (folder === '' ? path : path.slice(folder.length + 1));
    return new GitIgnores([{ rules: patterns(text), pathOf }, ...this.layers]);
  }

  /** A folder's path ends in `/`. */
  ignores(path: string): boolean {
    for (const { rules, pathOf } of this.layers) {
      const { ignored, unignored } = rules.test(pathOf(path));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}

/** The `files` setting: gitignore-style patterns, anchored at the plugin's root. */
export class AllowList {
  readonly #rules: Ignore;
  readonly #fixedStarts: string[];

  constructor(files: readonly string[]) {
    const anchored = files.map((pattern) => pattern.replace(/^(!?)(?:\.?\/)?/, '$1/'));
    this.#rules = patterns(anchored);
    this.#fixedStarts = anchored.filter((pattern) => pattern.startsWith('/')).map((pattern) => pattern.slice(1));
  }

  names(path: string): boolean {
    return this.#rules.ignores(path);
  }

  /** Whether a pattern could name something inside `folder`, which ends in `/`. */
  reachesInto(folder: string): boolean {
    return this.#fixedStarts.some((pattern) => {
      const wildcard = pattern.search(/[*?[\\]/);
      if (wildcard < 0) return pattern.startsWith(folder);
      const fixed = pattern.slice(0, wildcard);
      return fixed.startsWith(folder) || (folder.startsWith(fixed) && /\/.|\*\*/.test(pattern.slice(wildcard)));
    });
  }
}
