// What every use of bubblewrap shares: the sandbox of `test`, and the wrapper that confines an installed plugin.

import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { pathWithin } from '../tree/disk.js';

export const NAMESPACES = ['--unshare-pid', '--unshare-ipc', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'];

// Writable memory counts whether or not it is used, and Node 24 reserves half a gigabyte for each thread.
export const MEMORY_GB = 4;

export const MOST_PROCESSES = 1024;

export const PRIVATE_FOLDERS = ['/home', '/root', '/tmp', '/var/tmp', '/run', '/mnt', '/media'];

/** Root can change the kernel's settings with no capability, and bubblewrap leaves them writable. */
export function procMounts(): string[] {
  return ['--proc', '/proc', ...(process.getuid?.() === 0 ? ['--ro-bind', '/proc/sys', '/proc/sys'] : [])];
}

/** The outermost `node_modules` around a file, where its dependencies are too. */
export function modulesAround(file: string): string | undefined {
  return /^.*?[\\/]node_modules(?=[\\/])/.exec(file)?.[0];
}

/** What a program needs to run: its npm packages, a prefix of its own such as nvm's, or just itself. */
export function installationOf(path: string, hidden: readonly string[] = ['/', ...PRIVATE_FOLDERS]): string {
  const program = realpathSync(path);
  const prefix = dirname(dirname(program));
  // A folder as shallow as ~/.local or ~/.cargo holds the user's data too.
  const isShared = [...hidden, homedir()].some((folder) => folder === prefix || folder === dirname(prefix));
  const isPrefix = basename(dirname(program)) === 'bin' && existsSync(join(prefix, 'lib')) && !isShared;
  return modulesAround(program) ?? (isPrefix ? prefix : program);
}

/** Makes programs appear where `PATH` has them, for those whose folder is not among the `shown`. */
export function linkMounts(programs: readonly string[], shown: readonly string[]): string[] {
  const unseen = [...new Set(programs)].filter((path) => !isWithinAny(shown, path));
  return unseen.flatMap((path) => ['--symlink', realpathSync(path), path]);
}

export const isWithinAny = (folders: readonly string[], path: string) =>
  folders.some((folder) => pathWithin(folder, path) !== undefined);

export function outermost(paths: readonly string[]): string[] {
  return [...new Set(paths)].filter((path) => !paths.some((other) => pathWithin(other, path)));
}
