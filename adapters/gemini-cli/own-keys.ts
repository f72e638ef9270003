import type { OwnKeys } from '../../src/adapter/dialects.js';

export const ownKeys: OwnKeys = {
  synonyms: { url: ['httpUrl'] },
  variables: /^envVar$/,
  hosts: /^(?:tcp|issuer)$/,
};
