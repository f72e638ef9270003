import { relative, sep } from 'node:path';

/** A path as reports give it: from the working folder, with `/` on every system. */
export function displayPath(path: string): string {
  return relative('.', path).split(sep).join('/') || '.';
}
