export const INSTALLING_CODES = {};
