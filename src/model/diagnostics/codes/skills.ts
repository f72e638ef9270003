export const SKILL_CODES = {};
