import { isLoopback } from '../../src/adapter/data.js';
import { type Adapter, degraded } from '../../src/adapter/index.js';
import { gitEntry, ownedCatalog, renderTemplate } from '../../src/adapter/layouts.js';
import { dialect } from './dialect.js';
import { native, portable, ROOT } from './layouts.js';
import { names } from './names.js';
import { ownKeys } from './own-keys.js';

const CATALOG = '.cursor-plugin/marketplace.json';

export const cursor: Adapter = {
  id: 'cursor',
  label: 'Cursor',
  evidence: { read: 'the loader in @cursor/sdk 1.5.3' },
  names,
  layouts: [portable, native],
  ownKeys,
  placeholders: { root: [ROOT], project: ['${workspaceFolder}'] },
  dialect,
  legacy: () => import('./legacy.js'),
  project: () => import('./project.js'),
  catalog: { path: CATALOG, readFrom: [CATALOG], write: ownedCatalog, remoteEntry: gitEntry },
  installHint: ({ path }) => `copy ${path} into ~/.cursor/plugins/local/`,
  installer: () => import('./installer.js'),
};

export const grokBot: Adapter = {
  id: 'grok-bot',
  label: 'Grok Bot',
  aliasOf: cursor.id,
  evidence: { read: 'public reports, December 2026' },
  layouts: cursor.layouts,
  catalog: cursor.catalog,
  serverLimit(server) {
    const url = server.transport === 'stdio' ? null : URL.parse(renderTemplate(server.url));
    const reason = "Grok Bot runs on a cloud computer, where a loopback URL does not reach the user's machine.";
    return url && isLoopback(url) ? degraded(reason) : undefined;
  },
  manualSteps: ({ out, name }) => [
    `Push the contents of ${out} to a hosted git repository.`,
    'Signed in to Cursor, run: cursor-agent plugin marketplace add <its git URL>',
    `In Grok Bot, with the same account, install ${name} under Settings > Plugins.`,
  ],
  installHint: ({ out }) => `publish ${out} as a Cursor marketplace, then install under Settings > Plugins`,
};
