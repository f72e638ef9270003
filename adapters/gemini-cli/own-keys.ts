import type { OwnKeys } from '../../src/model/contract/own-keys.js';

export const ownKeys: OwnKeys = {
  synonyms: { url: ['httpUrl'] },
  variables: /^envVar$/,
  hosts: /^(?:tcp|issuer)$/,
};
