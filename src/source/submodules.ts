import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathWithin } from '../base/tree/disk.js';

/** The submodules at or below `root` whose folders are empty. An archive of a repository has them too, with no git. */
export function unfetchedSubmodules(root: string, above = root): string[] {
  const list = join(above, '.gitmodules');
  if (!statSync(list, { throwIfNoEntry: false })?.isFile()) {
    const isTop = existsSync(join(above, '.git')) || dirname(above) === above;
    return isTop ? [] : unfetchedSubmodules(root, dirname(above));
  }
  const declared = readFileSync(list, 'utf8').matchAll(/^[ \t]*path[ \t]*=[ \t]*"?([^"\r\n\0]*[^"\s\0])/gm);
  const folders = [...declared].flatMap(([, path]) => pathWithin(root, join(above, path as string)) ?? []);
  return folders.filter((folder) => isEmptyFolder(join(root, folder)));
}

const isEmptyFolder = (path: string) =>
  existsSync(path) && statSync(path).isDirectory() && readdirSync(path).length === 0;
