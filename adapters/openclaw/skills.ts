import type { Traits } from '../../src/adapter/index.js';
import { MARKS } from '../claude-code/skills.js';

/** The model reads a skill's file as it is, so it is the model that resolves this. */
const FOLDER = '{baseDir}';

export const skills: Traits['skills'] = {
  ...MARKS,
  otherKeys: ['command-dispatch'],
  root: `${FOLDER}/../..`,
  placeholders: { folder: FOLDER },
};
