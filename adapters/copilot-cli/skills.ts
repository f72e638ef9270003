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
  // Its only wildcard in a command is a closing `:*`.
  unmatchedGrants: /^(?:Bash|shell)\(.*[^:]\*/,
  partly: { allowedTools: 'Copilot CLI approves tools in advance only at a terminal.' },
  syntax: formats.command.syntax,
  fillsOnlyForUser: true,
  fillsPlainDollars: true,
};
