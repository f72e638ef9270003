export const DEPENDENCY_CODES = {};
