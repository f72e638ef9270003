import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { newMachine, writeEdition } from '../install/machine.js';
import { commit, git } from '../source/repositories.js';
import { folderWith, jsonIn, newFolder } from '../support/folders.js';

export const LOCK = 'plugport.lock.json';

/** A machine with Cursor and OpenCode, whose project is a clone that holds `files`. */
export function teammate(files = {}) {
  const machine = newMachine({ '.cursor/keep': '', '.config/opencode/keep': '' });
  folderWith(files, machine.project);
  return { ...machine, lock: () => jsonIn(machine.project, LOCK), lockFile: join(machine.project, LOCK) };
}

/** A repository with one plugin. `publish` commits its next edition. */
export function repository(name = 'demo') {
  const folder = newFolder();
  git(folder, 'init', '-q', '-b', 'main');
  const publish = (edition, plugin) => commit(writeEdition(edition, folder, { name, ...plugin }), {});
  publish('first');
  return { folder, url: pathToFileURL(folder).href, publish };
}

/** The first of a team, who has saved the repository's plugin. */
export async function author(options = {}) {
  const [machine, source] = [teammate(), repository()];
  await machine.install(source.url, options.targets, { save: true, ref: 'main', ...options });
  return { machine, source, clone: () => teammate({ [LOCK]: machine.lock() }) };
}
