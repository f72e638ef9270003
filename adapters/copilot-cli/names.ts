import type { ClientNames } from '../../src/adapter/dialects.js';
import { tools } from './tools.js';

/** A command is a skill to this client. The model may not name its plugin, and the user must. */
const skill = { called: ['<name>'], typed: ['/<plugin>:<name>'] };

export const names: ClientNames = {
  tools: tools.builtIn,
  unoffered: ['todo'],
  agents: { general: 'general-purpose', explore: 'explore' },
  mcp: { ...tools.mcp, separator: '-' },
  parts: { skill, command: skill, agent: { called: ['<plugin>:<name>'] } },
};
