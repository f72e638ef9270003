import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathWithin } from '../../base/tree/disk.js';
import { childPath } from '../../base/tree/tree.js';
import type { OuterIgnoreFile } from './ignore-rules.js';

/** The `.gitignore` files between a plugin and the top of its repository or source, then the clone's own list. */
export function outerIgnoreFiles(root: string, sourceRoot: string): OuterIgnoreFile[] {
  const folders = [root];
  for (let folder = root; !existsSync(join(folder, '.git')); folder = dirname(folder)) {
    if (dirname(folder) === folder) {
      folders.length = folders.indexOf(sourceRoot) + 1;
      break;
    }
    folders.push(dirname(folder));
  }
  const lists = [
    ...folders.slice(1).map((folder) => [folder, '.gitignore'] as const),
    [folders.at(-1) ?? root, '.git/info/exclude'] as const,
  ];
  return lists.flatMap(([folder, name]) => {
    const file = join(folder, name);
    if (!existsSync(file) || !statSync(file).isFile()) return [];
    return [
      { prefix: childPath(pathWithin(folder, root) ?? '', ''), text: new TextDecoder().decode(readFileSync(file)) },
    ];
  });
}
