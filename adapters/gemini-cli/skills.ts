import type { Traits } from '../../src/adapter/index.js';
import { ROOT } from './hooks.js';

/** The model is offered every skill, whatever its frontmatter says. */
export const skills: Traits['skills'] = { root: ROOT };
