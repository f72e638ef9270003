import type { OwnKeys } from '../../src/adapter/dialects.js';

export const ownKeys: OwnKeys = {
  synonyms: { env: ['environment'] },
  httpTypes: ['remote'],
  references: [/\{env:(\w+)\}/, /\{(file:[^{}]+)\}/],
};
