import type { OwnKeys } from '../../src/adapter/dialects.js';

export const ownKeys: OwnKeys = {
  synonyms: { type: ['transport', 'transportType'], url: ['serverUrl'] },
};
