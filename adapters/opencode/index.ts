import type { Adapter } from '../../src/adapter/index.js';
import { layout } from './layout.js';
import { names } from './names.js';
import { ownKeys } from './own-keys.js';
import { program } from './program.js';

export const opencode: Adapter = {
  id: 'opencode',
  label: 'OpenCode',
  evidence: { ran: program.version },
  names,
  layouts: [layout],
  ownKeys,
  installHint: ({ absolutePath }) => `opencode plugin ${absolutePath} -g`,
  program,
  probe: () => import('./probe.js'),
  installer: () => import('./installer.js'),
};
