import type { OwnKeys } from '../../src/adapter/dialects.js';

export const ownKeys: OwnKeys = {
  inert: /^fileExtensions$/i,
  commands: /^(?:bash|powershell|exec)$/,
};
