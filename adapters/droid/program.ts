import type { Program } from '../../src/adapter/index.js';

export const program: Program = { package: 'droid', version: '0.215.0', command: 'droid' };
