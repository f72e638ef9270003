import { join } from 'node:path';
import type { Installer, Machine, Site } from '../../src/adapter/index.js';
import { copiesIn } from '../../src/adapter/installing.js';

const home = (machine: Machine) => join(machine.home, '.cursor');
const localPlugins = ({ machine }: Site) => join(home(machine), 'plugins', 'local');

// A copy, since Cursor refuses a link that leaves its folder.
export const installer: Installer = {
  commands: ['cursor-agent', 'cursor'],
  folders: (machine) => [home(machine)],
  variables: [],
  survey: (site) => copiesIn(site, localPlugins(site)),
  claims: (site) => [{ kind: 'folder', path: join(localPlugins(site), site.name) }],
};
