export const RELEASING_CODES = {};
