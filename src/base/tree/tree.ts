import type { Files, PluginFile } from './file.js';

export type Refusal = 'outside' | 'loop' | 'broken' | 'special' | 'unreadable' | 'misnamed' | 'unfetched';

/** `realPath` is the path from the root once links are resolved. */
export type Entry = { leftOut?: LeftOutReason } & (
  | { kind: 'file'; realPath: string; file: PluginFile }
  | { kind: 'folder'; realPath: string }
  | { kind: 'missing' }
  | { kind: 'refused'; refusal: Refusal }
);

/** A read-only view of one folder. No path, and no link, leads out of it. */
export interface FileTree {
  entry(path: string): Entry;
  /** A folder's names in code-unit order; none when it is not a folder. */
  list(folder: string): readonly string[];
}

export const REFUSALS: Record<Refusal, string> = {
  outside: 'leads outside the plugin folder',
  loop: 'is a symbolic link that loops',
  broken: 'is a symbolic link to nothing',
  special: 'is a FIFO, socket or device, not a regular file',
  unreadable: 'cannot be read: permission denied',
  misnamed: 'has a name that is not UTF-8',
  unfetched: 'is in a git submodule that was not fetched',
};

export function fileAt(tree: FileTree, path: string): PluginFile | undefined {
  const entry = tree.entry(path);
  return entry.kind === 'file' ? entry.file : undefined;
}

export function exists(tree: FileTree, path: string): boolean {
  return tree.entry(path).kind !== 'missing';
}

export function childPath(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

/** A declared path such as `./a/../b/` as a path from the root, or `undefined` when it leaves the root. */
export function insidePath(path: string): string | undefined {
  if (path.startsWith('/')) return undefined;
  // Not `posix.normalize`, whose time grows with the square of the number of steps up.
  const steps: string[] = [];
  for (const step of path.split('/')) {
    if (step === '..' && steps.pop() === undefined) return undefined;
    if (step !== '..' && step !== '.' && step !== '') steps.push(step);
  }
  return steps.join('/');
}

export function memoryTree(files: Files): FileTree {
  const folders = new Map<string, Set<string>>([['', new Set()]]);
  for (const path of files.keys()) {
    let folder = '';
    for (const name of path.split('/')) {
      folders.set(folder, (folders.get(folder) ?? new Set<string>()).add(name));
      folder = childPath(folder, name);
    }
  }
  return {
    entry(path) {
      const realPath = insidePath(path);
      if (realPath === undefined) return { kind: 'refused', refusal: 'outside' };
      const file = files.get(realPath);
      if (file) return { kind: 'file', realPath, file };
      return folders.has(realPath) ? { kind: 'folder', realPath } : { kind: 'missing' };
    },
    list: (folder) => [...(folders.get(folder) ?? [])].sort(),
  };
}

export type LeftOutReason =
  | 'version-control'
  | 'env-file'
  | 'personal'
  | 'litter'
  | 'scenario'
  | 'output'
  | 'among-output'
  | 'excluded'
  | 'ignored'
  | 'unlisted'
  | 'linked';
