import { mapValues } from '../../base/text/json.js';
import { DiskTree } from '../../base/tree/disk.js';
import { lenientTextOf, textFile } from '../../base/tree/file.js';
import { exists, fileAt } from '../../base/tree/tree.js';
import { writeFiles } from '../../emit/output/files.js';
import type { Played, Script } from '../../model/contract/turn.js';

export function fillWorkspace(folder: string, { files }: Script): void {
  writeFiles(folder, new Map(Object.entries(mapValues(files, (text) => textFile(text)))));
}

export function inspectWorkspace(folder: string, { inspect }: Script): Played['files'] {
  const tree = new DiskTree(folder);
  const textAt = (path: string) => (exists(tree, path) ? (lenientTextOf(fileAt(tree, path)) ?? '') : null);
  return Object.fromEntries(inspect.map((path) => [path, textAt(path)]));
}
