import type { Adapter } from '../../src/adapter/index.js';
import { gitEntry, ownedCatalog } from '../../src/adapter/layouts.js';
import { dialect } from './dialect.js';
import { legacy, portable } from './layouts.js';
import { names } from './names.js';
import { ownKeys } from './own-keys.js';
import { program } from './program.js';

const CATALOG = '.github/plugin/marketplace.json';

export const copilotCli: Adapter = {
  id: 'copilot-cli',
  label: 'Copilot CLI',
  evidence: { ran: program.version },
  names,
  layouts: [portable, legacy],
  ownKeys,
  placeholders: { root: ['${COPILOT_PLUGIN_ROOT}'], data: ['${COPILOT_PLUGIN_DATA}'] },
  dialect,
  legacy: () => import('./legacy.js'),
  project: () => import('./project.js'),
  catalog: {
    path: CATALOG,
    readFrom: ['marketplace.json', '.plugin/marketplace.json', CATALOG],
    write: ownedCatalog,
    remoteEntry: gitEntry,
  },
  installHint: ({ out, name, catalog }) =>
    `copilot plugin marketplace add ${out} && copilot plugin install ${name}@${catalog}`,
  program,
  probe: () => import('./probe.js'),
  installer: () => import('./installer.js'),
};

export const copilotApp: Adapter = {
  id: 'copilot-app',
  label: 'the Copilot app',
  aliasOf: copilotCli.id,
  evidence: { read: 'documentation, December 2026' },
  layouts: copilotCli.layouts,
  catalog: copilotCli.catalog,
  review({ parts }) {
    const lsp = parts.find(({ kind }) => kind === 'lsp');
    const message = 'Language servers run in Copilot CLI only, not in the app.';
    return lsp ? [{ message, hint: 'Tell the users of the app.', place: { file: lsp.file } }] : [];
  },
  installHint: ({ out }) => `publish ${out} as a repository, then add it under Customize > Plugins`,
};
