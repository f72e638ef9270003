import { asObject, asStrings } from '../../src/adapter/data.js';
import type { ProjectLayout } from '../../src/adapter/importing.js';
import { formats } from './formats.js';
import { legacy } from './legacy.js';

export const project: ProjectLayout = {
  folders: ['.gemini'],
  skills: ['.gemini/skills'],
  documents: [
    { kind: 'command', path: '.gemini/commands', ending: /\.toml$/ },
    { kind: 'agent', path: '.gemini/agents', ending: /\.md$/ },
    { kind: 'rule', path: '.gemini/GEMINI.md', ending: /\.md$/, imports: formats.rule?.imports },
  ],
  configs: [
    {
      path: '.gemini/settings.json',
      holds: ['hooks', 'servers'],
      switchedOff({ hooksConfig, mcp, mcpServers }) {
        const { enabled, disabled } = asObject(hooksConfig);
        const { allowed, excluded } = asObject(mcp);
        const unlisted = Object.keys(asObject(mcpServers)).filter((name) => !asStrings(allowed ?? name).includes(name));
        return { hooks: enabled === false || asStrings(disabled), servers: [...asStrings(excluded), ...unlisted] };
      },
      restrictions: /^(?:tools|security|sandbox|coreTools|excludeTools)$/,
    },
  ],
  descriptions: ['GEMINI.md'],
  syntax: legacy.servers,
};
