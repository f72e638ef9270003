import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { asObject, formatJson, memoryTree, peekJson } from '../../src/adapter/data.js';
import type { Claim, Installer, Machine, Site } from '../../src/adapter/index.js';
import { copiesIn, folderFrom } from '../../src/adapter/installing.js';
import { type Bundle, SERVERS_FILE } from '../../src/adapter/layouts.js';
import { power } from './power.js';

const home = (machine: Machine) => folderFrom(machine, 'KIRO_HOME', '.kiro');
const powers = ({ machine }: Site) =>
  machine.env.KIRO_POWERS_HOME ? folderFrom(machine, 'KIRO_POWERS_HOME') : join(home(machine), 'powers');
const copyFolder = (site: Site) => join(powers(site), 'installed', site.name);

/** Kiro starts the servers of a power in the older layout from its settings, where users fill in their values. */
function serverClaims(site: Site, { layout, files }: Bundle): Claim[] {
  if (layout !== power.id) return [];
  const { mcpServers } = asObject(peekJson(memoryTree(files), SERVERS_FILE));
  return Object.entries(asObject(mcpServers)).map(([name, value = {}]) => ({
    kind: 'entry',
    path: join(home(site.machine), 'settings', 'mcp.json'),
    at: ['powers', 'mcpServers'],
    key: `power-${site.name}-${name}`,
    value,
    isAdjustable: true,
    skeleton: formatJson({ mcpServers: {} }),
  }));
}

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

  claims: (site, bundle) => [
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
    ...serverClaims(site, bundle),
  ],

  dataFolder: (site) => join(powers(site), 'data', site.name),
};
