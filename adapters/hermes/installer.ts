import { join } from 'node:path';
import { asStrings } from '../../src/adapter/data.js';
import type { Installer, Machine, Site } from '../../src/adapter/index.js';
import { copiesIn, dataHome, folderFrom, settingsAt } from '../../src/adapter/installing.js';

function home(machine: Machine): string {
  const isDefaultOnWindows = machine.platform === 'win32' && !machine.env.HERMES_HOME;
  return isDefaultOnWindows ? join(dataHome(machine), 'hermes') : folderFrom(machine, 'HERMES_HOME', '.hermes');
}

const configFile = ({ machine }: Site) => join(home(machine), 'config.yaml');
const plugins = ({ machine, project }: Site) => join(project ? join(project, '.hermes') : home(machine), 'plugins');

export const installer: Installer = {
  commands: ['hermes'],
  folders: (machine) => [home(machine)],
  variables: ['HERMES_HOME'],
  hasProjectScope: true,

  survey(site) {
    const { enabled, disabled } = settingsAt(configFile(site), 'plugins');
    return copiesIn(
      site,
      plugins(site),
      (name) => asStrings(enabled).includes(name) && !asStrings(disabled).includes(name),
    );
  },

  claims: (site) => [
    { kind: 'folder', path: join(plugins(site), site.name) },
    { kind: 'entry', path: configFile(site), at: ['plugins', 'enabled'], value: site.name, isSwitch: true },
  ],

  clashes: { skill: 'keeps-both' },
  notes: ({ project }) =>
    project ? ["Hermes reads a project's plugins only when HERMES_ENABLE_PROJECT_PLUGINS=1 is set."] : [],
};
