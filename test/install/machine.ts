import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ADAPTERS } from '../../adapters/index.js';
import { editionsOn } from '../../adapters/vscode/editions.js';
import { thisMachine } from '../../src/base/machine.js';
import { mapValues } from '../../src/base/text/json.js';
import { doctor } from '../../src/commands/doctor.js';
import { install } from '../../src/commands/install.js';
import { list } from '../../src/commands/list.js';
import { rollback } from '../../src/commands/rollback.js';
import { sync } from '../../src/commands/sync.js';
import { uninstall } from '../../src/commands/uninstall.js';
import { update } from '../../src/commands/update.js';
import { watch } from '../../src/commands/watch.js';
import { cli } from '../support/cli.js';
import { contentsOf, folderWith, newFolder, textIn } from '../support/folders.js';
import { portableFiles, skillText } from '../support/plugins.js';

/** The clients that take a plugin through files alone, so that a test needs no program of theirs. */
export const FILE_CLIENTS = ['vscode', 'cursor', 'kiro', 'opencode', 'hermes'];

function nodeAlone() {
  const folder = newFolder();
  symlinkSync(process.execPath, join(folder, basename(process.execPath)));
  return folder;
}

/** A scratch home and store, with only Node on `PATH`, and the commands bound to them. */
export function newMachine(files = {}, { variables = {}, adapters = ADAPTERS } = {}) {
  const root = newFolder();
  const [home, store, project] = ['home', 'store', 'project'].map((name) => join(root, name));
  for (const folder of [home, project]) mkdirSync(folder);
  folderWith(files, home);
  const env = { HOME: home, USERPROFILE: home, PLUGPORT_HOME: store, PATH: nodeAlone(), ...variables };
  const bound = (command) => (options) => command(adapters, { env, project, yes: true, ...options });
  const inCursor = (name = 'demo') => join(home, '.cursor', 'plugins', 'local', name);
  return {
    root,
    home,
    store,
    project,
    env,
    settings: editionsOn(thisMachine(env))[0].settings,
    install: (source, targets, options = {}) => bound(install)({ source, targets, ...options }),
    update: (options = {}) => bound(update)(options),
    rollback: (options = {}) => bound(rollback)({ name: 'demo', ...options }),
    uninstall: (options = {}) => bound(uninstall)({ name: 'demo', ...options }),
    sync: (options = {}) => bound(sync)(options),
    watch: bound(watch),
    inCursor,
    /** The edition that Cursor has. */
    edition: (name = 'demo') => editionIn(inCursor(name)),
    list: () => bound(list)({}),
    doctor: (options = {}) => bound(doctor)(options),
    cli: (...args) => cli(args, { env, cwd: project }),
  };
}

/** A plugin whose skill says which edition it is. Its version is always the same. */
export function writeEdition(edition, folder = newFolder(), plugin = {}) {
  return folderWith(
    portableFiles({ ...plugin, files: { 'skills/greet/SKILL.md': skillText('greet', '', edition), ...plugin.files } }),
    folder,
  );
}

export const editionIn = (...folder) =>
  textIn(...folder, 'skills/greet/SKILL.md')
    .split('\n')
    .at(-1);
export const statusesOf = ({ plugins }) => mapValues(plugins[0].targets, ({ status }) => status);
export const findingsOf = ({ diagnostics, plugins }) =>
  [...diagnostics, ...plugins.flatMap((plugin) => plugin.diagnostics)].map(({ code }) => code);

/** Every file and folder, for telling that nothing at all has changed. */
export const everythingIn = (folder) => ({
  paths: readdirSync(folder, { recursive: true }).sort(),
  files: contentsOf(folder),
});
