import type { OwnKeys } from '../../src/model/contract/own-keys.js';

export const ownKeys: OwnKeys = {
  synonyms: { env: ['environment'] },
  httpTypes: ['remote'],
  references: [/\{env:(\w+)\}/, /\{(file:[^{}]+)\}/],
};
