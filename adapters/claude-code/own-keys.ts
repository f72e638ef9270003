import type { OwnKeys } from '../../src/adapter/dialects.js';

export const ownKeys: OwnKeys = {
  variables: /^allowedEnvVars$/,
  commands: /^\w+Helper$/,
  references: [/\$\{user_config\.(\w+)/],
};
