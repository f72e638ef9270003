import type { Adapter } from '../../src/model/adapter.js';
import { layout } from './layout.js';
import { program } from './program.js';

export const opencode: Adapter = {
  id: 'opencode',
  label: 'OpenCode',
  evidence: { ran: program.version },
  layouts: [layout],
  installHint: ({ absolutePath }) => `opencode plugin ${absolutePath} -g`,
  program,
  probe: () => import('./probe.js'),
  installer: () => import('./installer.js'),
};
