import type { OwnKeys } from '../../src/model/contract/own-keys.js';

export const ownKeys: OwnKeys = {
  secretFiles: /^envFile$/,
  references: [/\$\{env:(\w+)/],
};
