import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The folder at or above the absolute path `folder` that has a `.git`. */
export function repositoryTop(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : repositoryTop(dirname(folder));
}
