import type { Traits } from '../../src/adapter/index.js';
import { formats } from './formats.js';
import { DATA, ROOT } from './hooks.js';
import { tools } from './tools.js';

/** Most clients that let a skill say who starts it have taken these words from Claude Code. */
export const MARKS = {
  userOnly: { fields: { 'disable-model-invocation': true } },
  modelOnly: { fields: { 'user-invocable': false } },
};

// A skill is a command too. An `@` in a skill is left to the model, which can read the file.
const { file: _, root: __, ...syntax } = formats.command.syntax;

export const skills: Traits['skills'] = {
  ...MARKS,
  keys: {
    hooks: 'hooks',
    fork: 'context',
    agent: 'agent',
    allowedTools: 'allowed-tools',
    deniedTools: 'disallowed-tools',
    model: 'model',
    argumentNames: 'arguments',
    argumentHint: 'argument-hint',
  },
  otherKeys: ['when_to_use', 'paths', 'effort', 'background', 'shell'],
  tools,
  models: formats.agent.models,
  root: ROOT,
  placeholders: {
    folder: '${CLAUDE_SKILL_DIR}',
    data: DATA,
    project: '${CLAUDE_PROJECT_DIR}',
    session: '${CLAUDE_SESSION_ID}',
  },
  syntax,
};
