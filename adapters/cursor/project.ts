import type { ProjectLayout } from '../../src/adapter/importing.js';
import { readRuleScope } from './formats.js';
import { legacy } from './legacy.js';

export const project: ProjectLayout = {
  folders: ['.cursor'],
  skills: ['.cursor/skills'],
  documents: [
    { kind: 'command', path: '.cursor/commands', ending: /\.(?:mdc?|markdown|txt)$/ },
    { kind: 'agent', path: '.cursor/agents', ending: /\.(?:mdc?|markdown)$/ },
    { kind: 'rule', path: '.cursor/rules', ending: /(?:\/RULE)?\.mdc?$/, scope: readRuleScope },
  ],
  configs: [
    { path: '.cursor/hooks.json', holds: ['hooks'] },
    { path: '.cursor/mcp.json', holds: ['servers'] },
    { path: '.cursor/cli.json', holds: [], restrictions: /^permissions$/ },
  ],
  descriptions: ['.cursorrules'],
  syntax: legacy.servers,
};
