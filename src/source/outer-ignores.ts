import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { OuterIgnoreFile } from '../read/ignore-rules.js';
import { pathWithin } from '../tree/disk.js';

/** The `.gitignore` files between a plugin and the top of its repository or source, innermost first. */
export function outerIgnoreFiles(root: string, sourceRoot: string): OuterIgnoreFile[] {
  const folders = [root];
  for (let folder = root; !existsSync(join(folder, '.git')); folder = dirname(folder)) {
    if (dirname(folder) === folder) {
      folders.length = folders.indexOf(sourceRoot) + 1;
      break;
    }
    folders.push(dirname(folder));
  }
  return folders.slice(1).flatMap((folder) => {
    const file = join(folder, '.gitignore');
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return [];
    return [{ prefix: `${pathWithin(folder, root)}/`, text: new TextDecoder().decode(readFileSync(file)) }];
  });
}
