import type { Traits } from '../../src/adapter/index.js';
import { MARKS } from '../claude-code/skills.js';

/** `context: fork` counts only behind an experimental setting, which is off. */
export const skills: Traits['skills'] = {
  ...MARKS,
  stringFields: ['argument-hint'],
  keys: { argumentHint: 'argument-hint' },
  partly: { modelOnly: 'It is meant for the model alone, and VS Code still starts it when the user types its name.' },
};
