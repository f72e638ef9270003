import type { OwnKeys } from '../../src/adapter/dialects.js';

export const ownKeys: OwnKeys = {
  commands: /^(?:bash|powershell|exec)$/,
};
