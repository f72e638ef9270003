import { warning } from './define.js';

export const SKILL_CODES = {
  'skill-restriction-lost': warning(
    'A client lets the model start a skill that is for the user alone, does not run its guard hook, or leaves it a tool that it denies.',
    'Tell the users of this client, or leave the skill out by listing it under "omit" in the target\'s overrides.',
  ),
  'skill-marks-disagree': warning(
    "A skill lets the model start it in one client's words, and forbids that in another's. Every bundle forbids it.",
    "Make the two agree, or put the client's own version of the skill in its overlay.",
  ),
};
