import type { Adapter } from '../../src/adapter/index.js';
import { tools } from './formats.js';
import { layout } from './layout.js';
import { program } from './program.js';

export const pi: Adapter = {
  id: 'pi',
  label: 'Pi',
  evidence: { ran: program.version },
  names: {
    tools: tools.builtIn,
    isAmbiguous: true,
    unoffered: ['glob', 'grep', 'list'],
    mcp: { ...tools.mcp, separator: '__', toolName: (tool) => tool.replace(/[^\w*]/g, '_') },
    parts: { skill: { called: ['<name>'], typed: ['/skill:<name>'] }, command: { typed: ['/<name>'] } },
    binOnPath: true,
  },
  layouts: [layout],
  installHint: ({ path }) => `pi install ${path}`,
  program,
  probe: () => import('./probe.js'),
  installer: () => import('./installer.js'),
};
