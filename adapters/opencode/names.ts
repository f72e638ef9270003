import type { ClientNames } from '../../src/adapter/dialects.js';
import { tools } from './formats.js';

export const names: ClientNames = {
  tools: tools.builtIn,
  unoffered: ['search'],
  agents: { general: 'general', explore: 'explore' },
  mcp: { ...tools.mcp, separator: '_' },
  parts: {
    skill: { called: ['<name>'], typed: ['/<name>'] },
    command: { typed: ['/<plugin>:<name>'] },
    agent: { called: ['<plugin>:<name>'] },
  },
  // The generated module puts it there.
  binOnPath: true,
};
