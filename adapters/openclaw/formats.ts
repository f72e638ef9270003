import type { PartTraits } from '../../src/adapter/layouts.js';

export const parts: PartTraits = {
  dialects: [],
  kinds: [],
  formats: { skill: { invocation: (_, skill) => `/skill ${skill}` } },
};
