import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { asString } from '../../src/adapter/data.js';
import type { Installer, Site } from '../../src/adapter/index.js';
import {
  findProgram,
  firstByPath,
  peekSettings,
  settingsAt,
  switchSetTo,
  usersServers,
} from '../../src/adapter/installing.js';
import { MANIFEST_FILE } from '../../src/adapter/layouts.js';
import { copiedPlugins } from '../copilot-cli/installer.js';
import { editionsOn, serversFileFor, withProfiles } from './editions.js';

const SETTING = 'chat.pluginLocations';

/** Those of the editions that have been run; else those that are on `PATH`; else, unless a file is named, the stable one's. */
function settingsFiles({ machine, settingsFiles: named }: Site): string[] {
  const editions = editionsOn(machine);
  const used = editions.filter(({ folder }) => existsSync(folder));
  const onPath = editions.filter(({ command }) => command && findProgram(machine, [command]));
  const chosen = used.length > 0 || named.length > 0 ? used : onPath.length > 0 ? onPath : editions.slice(0, 1);
  return [...new Set([...chosen.flatMap(withProfiles), ...named])];
}

export const installer: Installer = {
  commands: ['code', 'code-insiders', 'codium', 'code-server'],
  folders: (machine) => editionsOn(machine).map(({ folder }) => folder),
  variables: ['VSCODE_PORTABLE', 'VSCODE_APPDATA', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME'],

  versionPattern: /(?:^|with Code )(1\.\d+\.\d+\S*)/m,

  survey(site) {
    const { home } = site.machine;
    const registered = settingsFiles(site).flatMap((file) => Object.entries(settingsAt(file, SETTING)));
    const locations = new Map(
      registered.map(([path]) => [path, registered.some(([other, isOn]) => other === path && isOn === true)]),
    );
    // VS Code also loads each copy that Copilot CLI has made. plugport gives that client none, so ours loads once.
    for (const { folder } of copiedPlugins(join(home, '.copilot'))) locations.set(folder, true);
    return [...locations].map(([path, enabled]) => {
      const folder = path.startsWith('~/') ? join(home, path.slice(2)) : path;
      const ours = folder === site.folder;
      const name = ours ? site.name : (asString(peekSettings(join(folder, MANIFEST_FILE)).name) ?? basename(folder));
      return { name, folder, enabled, ours, coexists: !enabled || !existsSync(folder) };
    });
  },

  usersOwn: (site) => settingsFiles(site).map((file) => usersServers(serversFileFor(file), ['servers'])),

  // Each edition and profile has its own settings.
  hooksOff: (site) =>
    settingsFiles(site)
      .map((file) => switchSetTo(false, ['chat.useHooks'], [file]))
      .find(Boolean),

  claims: (site) =>
    settingsFiles(site).map((path) => ({
      kind: 'entry',
      path,
      at: [SETTING],
      key: site.folder,
      value: true,
      isSwitch: true,
    })),

  clashes: { skill: firstByPath, server: firstByPath },

  notes: (site) =>
    settingsFiles(site)
      .filter((file) => peekSettings(file)['chat.plugins.enabled'] === false)
      .map((file) => `No plugin loads while chat.plugins.enabled is false in ${file}.`),
};
