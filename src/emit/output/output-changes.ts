import { displayPath } from '../../base/text/display-path.js';
import type { DiskTree } from '../../base/tree/disk.js';
import { type Files, type PluginFile, pathAndParents } from '../../base/tree/file.js';
import { childPath, exists, type FileTree } from '../../base/tree/tree.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import type { PathChange } from './change-folder.js';
import { isAsWritten, isSameFile } from './same-file.js';

/** What plugport wrote in a folder: each path's SHA-256, or none where an earlier release noted none. */
export type WrittenDigests = ReadonlyMap<string, string | undefined>;

const EDIT_HINT = 'Make the edit in the source. The output folder is generated from it.';

/** The file at `path`, unless a link leads there. A record is a file like any other, and is not trusted further. */
export function plainFileAt(tree: FileTree, path: string): PluginFile | undefined {
  const entry = tree.entry(path);
  return entry.kind === 'file' && entry.realPath === path && !path.split('/').includes('.git') ? entry.file : undefined;
}

/** Everything below `folder` but folders. Links are not followed. */
export function leavesBelow(tree: FileTree, folder: string): string[] {
  return tree.list(folder).flatMap((name) => {
    const path = childPath(folder, name);
    return isPlainFolder(tree, path) ? leavesBelow(tree, path) : [path];
  });
}

function isPlainFolder(tree: FileTree, path: string): boolean {
  const entry = tree.entry(path);
  return entry.kind === 'folder' && entry.realPath === path;
}

/** What turns the files that were written into those that are wanted. No other file is among them. */
export function outputChanges(tree: FileTree, written: WrittenDigests, wanted: Files): PathChange[] {
  return [...new Set([...written.keys(), ...wanted.keys()])].flatMap((path): PathChange[] => {
    const [before, after, digest] = [plainFileAt(tree, path), wanted.get(path), written.get(path)];
    if (!before) return after ? [{ path, after }] : [];
    if (after && isSameFile(before, after)) return [];
    const isDispensable = isAsWritten(before, digest);
    const isEdited = !isDispensable && digest !== undefined;
    return [{ path, before, after, isDispensable, edit: isEdited ? { subject: path, hint: EDIT_HINT } : undefined }];
  });
}

/** Likewise, but refuses changes for which something of the user's would have to go. */
export function checkedChanges(tree: DiskTree, written: WrittenDigests, wanted: Files): PathChange[] {
  const changes = outputChanges(tree, written, wanted);
  const isForeign = (path: string) => exists(tree, path) && !(written.has(path) && plainFileAt(tree, path));
  for (const { path } of changes) {
    const parents = [...pathAndParents(path)].slice(1).filter((parent) => !isPlainFolder(tree, parent));
    const obstacle = [...parents, ...(isPlainFolder(tree, path) ? leavesBelow(tree, path) : [path])].find(isForeign);
    if (obstacle === undefined) continue;
    const shown = displayPath(`${tree.root}/${obstacle}`);
    throw new PlugportError('output-refused', `${shown} is in the way, and plugport did not write it.`, {
      path: shown,
      hint: 'Move it, or choose another folder.',
    });
  }
  return changes;
}
