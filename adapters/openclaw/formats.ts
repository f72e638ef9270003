import type { PartTraits } from '../../src/adapter/layouts.js';
import { USER_ONLY } from '../claude-code/formats.js';

export const parts: PartTraits = {
  dialects: [],
  kinds: [],
  formats: { skill: { invocation: (_, skill) => `/skill ${skill}`, userOnly: { fields: USER_ONLY } } },
};
