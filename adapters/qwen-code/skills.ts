import type { Traits } from '../../src/adapter/index.js';
import { MARKS } from '../claude-code/skills.js';
import { formats } from './formats.js';

/** The loader for portable packages keeps only a skill's name, description and text. */
export const portableSkills: Traits['skills'] = { strictFields: true };

/** It runs the hooks of a user's own skills, and not those of an extension's. */
export const skills: Traits['skills'] = {
  ...MARKS,
  keys: { allowedTools: 'allowedTools', model: 'model', argumentHint: 'argument-hint' },
  otherKeys: ['when_to_use', 'paths'],
  models: formats.agent?.models,
  partly: {
    allowedTools: 'Qwen Code approves tools in advance only at a terminal.',
    model: 'Qwen Code may not switch to its model when the user starts it.',
  },
};
