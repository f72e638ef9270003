import type { OwnKeys } from '../../src/model/contract/own-keys.js';

export const ownKeys: OwnKeys = {
  synonyms: { type: ['transport', 'transportType'], url: ['serverUrl'] },
};
