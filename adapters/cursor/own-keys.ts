import type { OwnKeys } from '../../src/adapter/dialects.js';

export const ownKeys: OwnKeys = {
  secretFiles: /^envFile$/,
  references: [/\$\{env:(\w+)/],
};
