import type { ProjectLayout } from '../../src/adapter/importing.js';
import { readRuleScope } from '../cursor/formats.js';

/** `.agents/` is no single client's: most of them read its skills. */
export const project: ProjectLayout = {
  folders: ['.agents'],
  skills: ['.agents/skills'],
  documents: [
    {
      kind: 'rule',
      path: '.agents/rules',
      ending: /\.mdc?$/,
      scope: ({ trigger, globs, description, alwaysApply = trigger === 'always_on' || !(trigger ?? globs) }) =>
        readRuleScope({ alwaysApply, globs, description: trigger === 'manual' ? undefined : description }),
    },
  ],
  descriptions: ['AGENTS.md'],
};
