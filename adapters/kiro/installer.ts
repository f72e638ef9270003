import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Installer, Site } from '../../src/install/installer.js';
import type { Machine } from '../../src/install/machine.js';
import { folderFrom } from '../../src/install/machine.js';
import { copiesIn } from '../../src/install/plugin-folders.js';
import { formatJson } from '../../src/text/json.js';

const home = (machine: Machine) => folderFrom(machine, 'KIRO_HOME', '.kiro');
const powers = ({ machine }: Site) =>
  machine.env.KIRO_POWERS_HOME ? folderFrom(machine, 'KIRO_POWERS_HOME') : join(home(machine), 'powers');
const copyFolder = (site: Site) => join(powers(site), 'installed', site.name);

export const installer: Installer = {
  commands: ['kiro-cli'],
  folders: (machine) => [
    home(machine),
    ...(machine.env.KIRO_POWERS_HOME ? [folderFrom(machine, 'KIRO_POWERS_HOME')] : []),
  ],
  variables: ['KIRO_HOME', 'KIRO_POWERS_HOME'],
  survey: (site) => copiesIn(site, dirname(copyFolder(site))),

  /** Kiro's own command registers a new power. Later versions, and removal, go by its files, which spares the data. */
  async prepare(site) {
    if (!site.hasProgram || existsSync(copyFolder(site))) return;
    const hasPowers = await site.run(['powers', '--help']).then(
      () => true,
      () => false,
    );
    if (hasPowers) await site.run(['powers', 'install', site.folder]);
  },

  claims: (site) => [
    { kind: 'folder', path: copyFolder(site) },
    {
      kind: 'entry',
      path: join(powers(site), 'installed.json'),
      at: ['installedPowers'],
      value: { name: site.name, registryId: 'user-added' },
      skeleton: formatJson({ version: '1.0.0', installedPowers: [], dismissedAutoInstalls: [] }),
    },
    // Only the editor's panel reads this one.
    {
      kind: 'entry',
      path: join(powers(site), 'registries', 'user-added.json'),
      at: ['powers'],
      value: { name: site.name, source: { type: 'local', path: site.folder } },
    },
  ],

  dataFolder: (site) => join(powers(site), 'data', site.name),
};
