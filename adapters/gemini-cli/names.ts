import type { ClientNames } from '../../src/adapter/dialects.js';
import { tools } from './tools.js';

export const names: ClientNames = {
  tools: tools.builtIn,
  otherTools: ['enter_plan_mode', 'exit_plan_mode'],
  agents: { general: 'generalist', explore: 'codebase_investigator' },
  mcp: { ...tools.mcp, separator: '_' },
  parts: {
    skill: { called: ['<name>'], typed: ['/<name>'] },
    command: { typed: ['/<name>'] },
    agent: { called: ['<name>'] },
  },
};
