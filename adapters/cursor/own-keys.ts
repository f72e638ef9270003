import type { OwnKeys } from '../../src/adapter/dialects.js';

export const ownKeys: OwnKeys = {
  inert: /^minClientVersions$/i,
  secretFiles: /^envFile$/,
  references: [/\$\{env:(\w+)/],
};
