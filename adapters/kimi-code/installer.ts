import { join } from 'node:path';
import { asText } from '../../src/adapter/data.js';
import type { Installer, Machine } from '../../src/adapter/index.js';
import { folderFrom, objectsIn, plainSettingsAt, usersSkills } from '../../src/adapter/installing.js';

const home = (machine: Machine) => folderFrom(machine, 'KIMI_CODE_HOME', '.kimi-code');
const file = (machine: Machine) => join(home(machine), 'plugins', 'installed.json');
const skeleton = '{\n  "version": 1,\n  "plugins": []\n}\n';

/** What `/plugins install` records. Kimi Code has no command for a shell that does. */
export const recordOf = (id: string, root: string) => ({ id, root, source: 'local-path', enabled: true });

export const installer: Installer = {
  commands: ['kimi'],
  folders: (machine) => [home(machine)],
  variables: ['KIMI_CODE_HOME'],
  env: { KIMI_CODE_NO_AUTO_UPDATE: '1', KIMI_DISABLE_TELEMETRY: '1' },

  survey: (site) =>
    objectsIn(plainSettingsAt(file(site.machine)).plugins).map(({ id = '', root = '', enabled }) => ({
      name: asText(id),
      folder: asText(root),
      enabled: enabled === true,
      ours: root === site.folder,
    })),
  usersOwn: ({ machine }) =>
    [home(machine), join(machine.home, '.agents')].map((folder) => usersSkills(join(folder, 'skills'), 'user')),

  claims: ({ machine, name, folder }) => [
    { kind: 'entry', path: file(machine), at: ['plugins'], value: recordOf(name, folder), knownBy: 'root', skeleton },
  ],
  clashes: { server: 'keeps-both' },
};
