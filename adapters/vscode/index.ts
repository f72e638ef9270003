import type { Adapter } from '../../src/adapter/index.js';
import { legacy, portable } from './layouts.js';
import { names } from './names.js';
import { ownKeys } from './own-keys.js';
import { testing } from './testing.js';

export const vscode: Adapter = {
  id: 'vscode',
  label: 'VS Code',
  evidence: { ran: '1.139.1' },
  names,
  placeholders: { project: ['${workspaceFolder}', '${workspaceRoot}'] },
  layouts: [portable, legacy],
  ownKeys,
  borrowsCatalog: {
    from: 'copilot-cli',
    effect: 'where a server that uses bundled files does not start in the Local harness',
  },
  installHint: ({ absolutePath }) => `add ${absolutePath} to chat.pluginLocations`,
  settingsFlag: 'Also register it in this settings.json of VS Code',
  ...testing,
  project: () => import('./project.js'),
  release: () => import('./release.js'),
  installer: () => import('./installer.js'),
};
