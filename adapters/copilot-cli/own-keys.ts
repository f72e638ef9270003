import type { OwnKeys } from '../../src/model/own-keys.js';

export const ownKeys: OwnKeys = {
  commands: /^(?:bash|powershell|exec)$/,
};
