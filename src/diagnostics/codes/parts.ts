export const PART_CODES = {};
