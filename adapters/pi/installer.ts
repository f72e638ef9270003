import { basename, dirname, join, resolve } from 'node:path';
import { asObject, asString } from '../../src/adapter/data.js';
import type { Installer, Machine, Site } from '../../src/adapter/index.js';
import { folderFrom, peekSettings, plainSettingsAt, usersSkills } from '../../src/adapter/installing.js';

const home = (machine: Machine) => folderFrom(machine, 'PI_CODING_AGENT_DIR', '.pi', 'agent');
const settings = ({ machine, project }: Site) => join(project ? join(project, '.pi') : home(machine), 'settings.json');

export const installer: Installer = {
  commands: ['pi'],
  folders: (machine) => [home(machine)],
  variables: ['PI_CODING_AGENT_DIR'],
  env: { PI_OFFLINE: '1' },
  hasProjectScope: true,

  survey: (site) =>
    [...new Set([settings({ ...site, project: undefined }), settings(site)])].flatMap((file) =>
      [plainSettingsAt(file).packages ?? []].flat().flatMap((entry) => {
        const source = asString(asObject(entry).source ?? entry);
        if (source === undefined || /^(?:npm|git|https?):/.test(source)) return [];
        const folder = resolve(dirname(file), source);
        const name = asString(peekSettings(join(folder, '.plugport/pi/plugin.json')).name) ?? basename(folder);
        return [{ name, folder, enabled: true, ours: folder === site.folder, coexists: true }];
      }),
    ),
  usersOwn: ({ machine }) =>
    [home(machine), join(machine.home, '.agents')].map((folder) => usersSkills(join(folder, 'skills'), 'user')),

  // `pi config` turns the path into a map, with the parts that the user has switched off.
  claims: (site) => [{ kind: 'entry', path: settings(site), at: ['packages'], value: site.folder, knownBy: 'source' }],

  async list(site) {
    const { stdout } = await site.run(['list', site.project ? '--approve' : '--no-approve']);
    return stdout.split('\n').some((line) => line.trim() === site.folder) ? { enabled: true } : undefined;
  },

  clashes: { server: 'keeps-both' },
  notes: ({ project }) =>
    project ? ['Pi loads it once the project is trusted. .pi/settings.json now names a folder on this machine.'] : [],
};
