import type { ClientNames } from '../../src/adapter/dialects.js';
import { tools } from './hooks.js';

export const names: ClientNames = {
  // Only a hook's matcher may say "Bash".
  tools: { ...tools.builtIn, shell: { names: ['run_shell_command'] } },
  unoffered: ['list', 'todo', 'search'],
  otherTools: ['enter_plan_mode', 'exit_plan_mode'],
  agents: { general: 'general-purpose', explore: 'Explore' },
  // A name that it has to tidy gains a hash.
  mcp: { ...tools.mcp, separator: '__', toolName: (tool, server) => (/^[\w-]+$/.test(server) ? tool : undefined) },
  parts: {
    skill: { called: ['<plugin>:<name>'], typed: ['/<plugin>:<name>'] },
    command: { called: ['<name>'], typed: ['/<name>'] },
    agent: { called: ['<name>'] },
  },
};
