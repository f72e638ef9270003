import type { LegacyFormat } from '../../src/adapter/dialects.js';
import { INSTRUCTIONS, MANIFEST } from './power.js';

export const legacy: LegacyFormat = {
  precedence: ['portable', MANIFEST],
  projectParts: ['.kiro/steering', '.kiro/hooks', '.kiro/settings/mcp.json'],
  bodyPart: INSTRUCTIONS,
  servers: {
    files: ['mcp.json'],
    declared: 'replaces',
    // Where Kiro starts a server is unknown, and powers start published packages.
    startsIn: 'plugin',
    knownFields: ['disabled', 'autoApprove', 'disabledTools', 'timeout', 'oauth', 'oauthScopes'],
  },
};
