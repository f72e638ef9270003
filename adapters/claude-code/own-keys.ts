import type { OwnKeys } from '../../src/model/contract/own-keys.js';

export const ownKeys: OwnKeys = {
  variables: /^allowedEnvVars$/,
  commands: /^\w+Helper$/,
  references: [/\$\{user_config\.(\w+)/],
};
