import type { Adapter } from '../../src/adapter/index.js';
import { ownedCatalog } from '../../src/adapter/layouts.js';
import { tools } from './formats.js';
import { CATALOG, layout } from './layout.js';
import { program } from './program.js';

export const droid: Adapter = {
  id: 'droid',
  label: 'Factory Droid',
  onlyWhenNamed: true,
  evidence: { ran: program.version },
  names: {
    tools: tools.builtIn,
    isAmbiguous: true,
    unoffered: ['fetch', 'search', 'todo', 'question'],
    otherTools: ['ToolSearch', 'TaskOutput', 'TaskStop'],
    mcp: { ...tools.mcp, separator: '___' },
    parts: {
      skill: { called: ['<name>'], typed: ['/<name>'] },
      command: { typed: ['/<name>'] },
      agent: { called: ['<name>'] },
    },
  },
  layouts: [layout],
  catalog: { path: CATALOG, readFrom: [CATALOG], namedByFolder: true, write: ownedCatalog },
  installHint: ({ out, name, catalog }) =>
    `droid plugin marketplace add ${out} && droid plugin install ${name}@${catalog}`,
  program,
  probe: () => import('./probe.js'),
  installer: () => import('./installer.js'),
};
