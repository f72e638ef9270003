import type { PartTraits } from '../../src/adapter/layouts.js';

export const parts: PartTraits = {
  dialects: [],
  kinds: ['rule'],
  folder: 'ai.nanoco.nanoclaw',
  formats: { rule: { syntax: {}, context: { file: 'context/instructions.md' } } },
};
