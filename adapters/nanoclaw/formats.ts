import type { PartTraits } from '../../src/model/contract/traits.js';

export const parts: PartTraits = {
  dialects: [],
  kinds: ['rule'],
  folder: 'ai.nanoco.nanoclaw',
  formats: { rule: { syntax: {}, context: { file: 'context/instructions.md' } } },
};
