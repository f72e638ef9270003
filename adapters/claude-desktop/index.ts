import type { Adapter } from '../../src/adapter/index.js';
import { layout } from './layout.js';

export const claudeDesktop: Adapter = {
  id: 'claude-desktop',
  label: 'Claude Desktop',
  onlyWhenNamed: true,
  evidence: { read: 'MCP Bundles, and its library @anthropic-ai/mcpb 2.1.2, which was run' },
  layouts: [layout],
  installHint: ({ path }) => `open each .mcpb file in ${path} with Claude Desktop`,
  manualSteps: ({ path }) => [
    `Open each .mcpb file in ${path} with Claude Desktop, or drop it on Settings > Extensions.`,
    'Fill in the values that it asks for, and switch the extension on.',
    'For a later version, open the new file in the same way.',
  ],
  serverFormat: () => import('./server-format.js'),
  release: () => import('./release.js'),
};
