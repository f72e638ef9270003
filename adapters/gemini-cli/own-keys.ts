import type { OwnKeys } from '../../src/adapter/dialects.js';

export const ownKeys: OwnKeys = {
  partFields: { contextFileName: 'rule' },
  synonyms: { url: ['httpUrl'] },
  variables: /^envVar$/,
  hosts: /^(?:tcp|issuer)$/,
};
