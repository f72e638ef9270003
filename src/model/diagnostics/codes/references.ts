export const REFERENCE_CODES = {};
