import type { Traits } from '../../src/adapter/index.js';

/** Codex reads nothing in a skill's frontmatter but its name and description, and fills nothing in. */
export const skills: Traits['skills'] = {
  userOnly: { files: { 'agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false\n' } },
};
