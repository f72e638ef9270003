import type { CodeInfo, Severity } from '../diagnostic.js';

const define =
  (severity: Severity) =>
  (meaning: string, fix: string): CodeInfo => ({ severity, meaning, fix });

export const error = define('error');
export const warning = define('warning');
export const info = define('info');
