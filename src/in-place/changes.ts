import { join } from 'node:path';
import { displayPath } from '../base/text/display-path.js';
import { compareText } from '../base/text/words.js';
import { type Files, type PluginFile, textOf } from '../base/tree/file.js';
import { exists, type FileTree, memoryTree, REFUSALS } from '../base/tree/tree.js';
import type { PathChange } from '../emit/output/change-folder.js';
import { isSameFile } from '../emit/output/same-file.js';
import { PlugportError } from '../model/diagnostics/error.js';

/** What each path from the source's root should hold; `undefined` to remove it. */
export type Wanted = Map<string, PluginFile | undefined>;

export interface FileChange {
  path: string;
  change: 'added' | 'changed' | 'removed';
  /** A unified diff, for a text file in a dry run. */
  patch?: string;
}

export interface PendingFileChange extends PathChange {
  change: FileChange['change'];
  /** Where a write goes once links are resolved. */
  realPath: string;
}

/** What has to be written. A file that is as it should be is not among them. */
export function pendingChanges(tree: FileTree, wanted: Wanted): PendingFileChange[] {
  return [...wanted]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([path, after]): PendingFileChange[] => {
      const entry = tree.entry(path);
      if (entry.kind === 'missing') return after ? [{ path, realPath: path, change: 'added', after }] : [];
      if (entry.kind !== 'file') {
        const cause = entry.kind === 'folder' ? 'is a folder' : REFUSALS[entry.refusal];
        throw new PlugportError('output-refused', `${path} ${cause}, so nothing is written.`, {
          path,
          hint: 'Move it out of the way.',
        });
      }
      if (!after) return [{ path, realPath: path, change: 'removed', before: entry.file }];
      return isSameFile(entry.file, after)
        ? []
        : [{ path, realPath: entry.realPath, change: 'changed', before: entry.file, after }];
    });
}

/** The change as it is made: through a link, to the file that it leads to. */
export function atRealPath(change: PendingFileChange): PathChange {
  return { ...change, path: change.realPath };
}

/** The changes as a report gives them, with paths from the working folder. */
export async function describeChanges(
  root: string,
  changes: readonly PendingFileChange[],
  withPatches = false,
): Promise<FileChange[]> {
  const diff = withPatches ? await import('diff') : undefined;
  return changes.map(({ path, change, before, after }) => {
    const [old, now] = diff ? [before, after].map((file) => (file ? textOf(file) : '')) : [];
    const isText = old !== undefined && now !== undefined;
    const patch = isText ? diff?.createPatch(path, old, now).replace(/^[^@]*/, '') : undefined;
    return { path: displayPath(join(root, path)), change, patch };
  });
}

/** A tree as it will be once `wanted` is written. */
export function treeAfter(tree: FileTree, files: Files): FileTree {
  const added = memoryTree(files);
  return {
    entry(path) {
      const entry = added.entry(path);
      return entry.kind === 'file' || (entry.kind === 'folder' && !exists(tree, path)) ? entry : tree.entry(path);
    },
    list: (folder) => [...new Set([...tree.list(folder), ...added.list(folder)])].sort(),
  };
}
