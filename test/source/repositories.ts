import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { folderWith } from '../support/folders.js';

export function git(folder, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: '1' };
  return execFileSync('git', [...identity, ...args], { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** Writes the files and commits them. Gives the commit. */
export function commit(folder, files) {
  if (!existsSync(join(folder, '.git'))) git(folder, 'init', '--initial-branch=main');
  folderWith(files, folder);
  git(folder, 'add', '--all');
  git(folder, 'commit', '--message=Change');
  return git(folder, 'rev-parse', 'HEAD');
}
