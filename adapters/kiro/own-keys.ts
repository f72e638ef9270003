import type { OwnKeys } from '../../src/model/own-keys.js';

export const ownKeys: OwnKeys = {
  synonyms: { type: ['transport', 'transportType'], url: ['serverUrl'] },
};
