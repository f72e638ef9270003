import type { Traits } from '../../src/adapter/index.js';
import { MARKS } from '../claude-code/skills.js';
import { formats } from './formats.js';
import { agentTools } from './tools.js';

export const skills: Traits['skills'] = {
  ...MARKS,
  nested: 'anywhere',
  stringFields: ['argument-hint'],
  keys: { allowedTools: 'allowed-tools', argumentHint: 'argument-hint' },
  tools: agentTools,
  syntax: formats.command.syntax,
  fillsOnlyForUser: true,
  fillsPlainDollars: true,
};
