import { type Layout, metadata, serverMap } from '../../src/adapter/index.js';
import { dropOwnFields } from '../../src/adapter/layouts.js';
import { languageServer } from './lsp.js';

export const CLAUDE_MANIFEST = '.claude-plugin/plugin.json';

/** OpenClaw runs language servers only from a plugin in Claude Code's layout, so one that has any may get this. */
export function withClaudeLayout(portable: Layout): [Layout, Layout] {
  const { traits } = portable;
  const { dialects = [], kinds = [] } = traits.parts ?? {};
  const formats = { ...traits.parts?.formats, languageServer };
  const claude: Layout = {
    id: 'claude',
    portable: false,
    traits: {
      ...traits,
      root: '${CLAUDE_PLUGIN_ROOT}',
      data: undefined,
      setsVariables: false,
      cwd: 'placeholder',
      parts: { dialects, kinds: [...kinds, 'lsp'], formats },
      actsOn:
        /^(?:\.(?:codex|cursor|claude)-plugin\/plugin\.json|(?:openclaw\.plugin|\.mcp|\.lsp|settings)\.json|(?:commands|agents|output-styles)\/.*\.md)$/,
    },
    write(draft) {
      dropOwnFields(draft);
      draft.putJson(CLAUDE_MANIFEST, metadata(draft, { version: true, description: true }));
      const mcpServers = serverMap(draft.servers, {
        remote: ({ transport, url, headers }) => ({ transport, url, headers }),
      });
      if (mcpServers) draft.putJson('.mcp.json', { mcpServers });
    },
  };
  return [portable, claude];
}
