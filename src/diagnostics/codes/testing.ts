export const TESTING_CODES = {};
