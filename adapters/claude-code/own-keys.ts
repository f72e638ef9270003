import type { OwnKeys } from '../../src/adapter/dialects.js';

export const ownKeys: OwnKeys = {
  partFields: { lspServers: 'lsp', outputStyles: 'asset' },
  listingFields: ['strict'],
  inert: /^(?:statusMessage|maxRestarts|restartOnCrash|extensionToLanguage)$/i,
  variables: /^allowedEnvVars$/,
  commands: /^\w+Helper$/,
  references: [/\$\{user_config\.(\w+)/],
};
