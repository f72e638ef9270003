import type { Traits } from '../../src/adapter/index.js';
import { MARKS } from '../claude-code/skills.js';
import { ROOT } from './hooks.js';

export const skills: Traits['skills'] = {
  userOnly: MARKS.userOnly,
  otherKeys: ['globs', 'alwaysApply', 'environments', 'disabled-environments'],
  root: ROOT,
};
