import type { LegacyFormat } from '../../src/adapter/dialects.js';

const OPEN_PLUGIN = '.plugin/plugin.json';
const OWN = ['plugin.json', '.github/plugin/plugin.json'];

export const legacy: LegacyFormat = {
  aliases: { copilot: OWN, 'open-plugin': [OPEN_PLUGIN] },
  precedence: ['portable', OPEN_PLUGIN, ...OWN, '.claude-plugin/plugin.json'],
  projectParts: ['.github/agents', '.github/prompts', '.github/instructions', '.github/hooks', '.vscode/mcp.json'],
  borrowedCatalogs: ['.claude-plugin/marketplace.json'],
  namespaceFields: ['logo'],
  understands: ['claude-code'],
  servers: {
    files: ['.mcp.json', '.github/mcp.json'],
    declared: 'fallback',
    startsIn: 'plugin',
    bareVariables: true,
    knownFields: ['tools', 'timeout', 'oauthClientId', 'oauthPublicClient'],
  },
};
