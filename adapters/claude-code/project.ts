import { asStrings } from '../../src/adapter/data.js';
import type { ProjectLayout } from '../../src/adapter/importing.js';
import { readRuleScope } from '../cursor/formats.js';
import { legacy } from './legacy.js';

const imports = /(?<!\S)@(\S*[\w/])/;

export const project: ProjectLayout = {
  folders: ['.claude'],
  skills: ['.claude/skills'],
  documents: [
    { kind: 'command', path: '.claude/commands', ending: /\.md$/ },
    {
      kind: 'agent',
      path: '.claude/agents',
      ending: /\.md$/,
      projectFields: ['hooks', 'mcpServers', 'permissionMode'],
    },
    { kind: 'rule', path: '.claude/CLAUDE.md', ending: /\.md$/, imports },
    {
      kind: 'rule',
      path: '.claude/rules',
      ending: /\.md$/,
      imports,
      scope: ({ paths }) => readRuleScope({ globs: paths, alwaysApply: asStrings(paths).length === 0 }),
    },
  ],
  configs: [
    {
      path: '.claude/settings.json',
      holds: ['hooks'],
      switchedOff: ({ disableAllHooks, disabledMcpjsonServers }) => ({
        hooks: disableAllHooks === true || undefined,
        servers: asStrings(disabledMcpjsonServers),
      }),
      restrictions: /^(?:permissions|sandbox)$/,
    },
    { path: '.mcp.json', holds: ['servers'] },
  ],
  descriptions: ['CLAUDE.md'],
  syntax: legacy.servers,
};
