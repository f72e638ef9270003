import { unlessEmpty } from '../../src/adapter/data.js';
import { CONFORMING, type Layout, metadata, portableLayout, serverMap } from '../../src/adapter/index.js';
import { SHELL_VARIABLE, type ToolNames, WITHOUT_SSE } from '../../src/adapter/layouts.js';
import { oauth, ROOT, settingsList } from '../gemini-cli/layout.js';

import { formats } from './formats.js';
import { portableSkills, skills } from './skills.js';

export const MANIFEST = 'qwen-extension.json';

const toolNames: ToolNames = {
  prefix: (_, server) => `mcp__${server}__`,
  longest: 63,
  beyond: 'It cuts a longer name short.',
};

export const portable = portableLayout({
  transports: WITHOUT_SSE,
  createsDataCwd: true,
  toolNames,
  droppedHeaders: /^(?:(?:proxy-)?authorization|user-agent)$/i,
  inputs: { environment: 'inherited' },
  skills: portableSkills,
  keepsSymlinks: false,
});

export const native: Layout = {
  id: 'qwen',
  portable: false,
  traits: {
    transports: CONFORMING.transports,
    root: ROOT,
    setsVariables: false,
    cwd: 'placeholder',
    project: true,
    oauth,
    toolNames,
    rewrites: { args: SHELL_VARIABLE, env: SHELL_VARIABLE, url: SHELL_VARIABLE, headers: SHELL_VARIABLE },
    inputs: {
      environment: 'inherited',
      asks: ({ ask }) => ask === true,
      placeholder: (input) => (input.default ? undefined : `\${${input.name}}`),
    },
    skills,
    parts: { dialects: ['qwen-code'], kinds: ['command', 'agent', 'hook', 'rule', 'lsp'], formats },
    keepsSymlinks: true,
    requiresVersion: true,
    actsOn: /^(?:qwen-extension\.json|QWEN\.md|hooks\/hooks\.json|agents\/[^/]*\.md|commands\/.*\.(?:md|toml))$/,
  },
  write(draft) {
    draft.putJson(MANIFEST, {
      ...metadata(draft, { version: true, description: true }),
      ...draft.fields,
      settings: settingsList(draft),
      // `url` means SSE here, whatever `type` says.
      mcpServers: serverMap(draft.servers, {
        remote: ({ transport, url, headers }) => ({
          [transport === 'sse' ? 'url' : 'httpUrl']: url,
          headers: unlessEmpty(headers),
        }),
      }),
    });
  },
};
