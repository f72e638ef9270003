export const REVIEWING_CODES = {};
