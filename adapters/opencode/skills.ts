import type { Traits } from '../../src/adapter/index.js';
import { formats } from './formats.js';

const { file: _, root: __, ...syntax } = formats.command?.syntax ?? {};

/** Each skill is a command too, and is filled in like one. OpenCode reads no mark in a skill. */
export const skills: Traits['skills'] = {
  nested: 'inside-skills',
  userOnly: { byLayout: 'The generated module denies it to the model, and the user starts it as a command.' },
  syntax,
  fillsOnlyForUser: true,
};
