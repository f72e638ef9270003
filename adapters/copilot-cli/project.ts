import type { ProjectLayout } from '../../src/adapter/importing.js';
import { readRuleScope } from '../cursor/formats.js';
import { legacy } from './legacy.js';

/** The rest of `.github/` is the repository's own: its workflows, templates and scripts. */
export const project: ProjectLayout = {
  folders: ['skills', 'prompts', 'agents', 'chatmodes', 'instructions', 'hooks', 'copilot'].map(
    (name) => `.github/${name}`,
  ),
  skills: ['.github/skills'],
  documents: [
    {
      kind: 'command',
      path: '.github/prompts',
      ending: /\.prompt\.md$/,
      projectFields: ['tools', 'agent', 'mode', 'model'],
    },
    { kind: 'agent', path: '.github/agents', ending: /(?:\.agent)?\.md$/ },
    { kind: 'agent', path: '.github/chatmodes', ending: /\.chatmode\.md$/ },
    { kind: 'rule', path: '.github/copilot-instructions.md', ending: /\.md$/ },
    {
      kind: 'rule',
      path: '.github/instructions',
      ending: /\.instructions\.md$/,
      projectFields: ['excludeAgent'],
      scope: ({ applyTo, description }) =>
        readRuleScope({ alwaysApply: applyTo === '**' || applyTo === '**/*', globs: applyTo, description }),
    },
  ],
  configs: [
    { path: '.github/hooks', holds: ['hooks'] },
    { path: '.github/mcp.json', holds: ['servers'] },
  ],
  syntax: { ...legacy.servers, startsIn: 'project' },
};
