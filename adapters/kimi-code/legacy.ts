import { asObject } from '../../src/adapter/data.js';
import type { LegacyFormat } from '../../src/adapter/dialects.js';
import { MANIFESTS } from './layout.js';

export const legacy: LegacyFormat = {
  aliases: { kimi: MANIFESTS },
  precedence: MANIFESTS,
  understands: ['claude-code'],
  servers: {
    files: [],
    declared: 'replaces',
    startsIn: 'plugin',
    knownFields: ['enabled', 'deferred', 'startupTimeoutMs', 'toolTimeoutMs', 'enabledTools', 'disabledTools', 'auth'],
    normalize: ({ transport, bearerTokenEnvVar: name, ...entry }) => ({
      ...(transport ? { type: transport } : {}),
      ...entry,
      ...(name ? { headers: { ...asObject(entry.headers), Authorization: `Bearer \${${name}}` } } : {}),
    }),
  },
};
