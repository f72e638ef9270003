import type { Program } from '../../src/adapter/index.js';

export const program: Program = { package: '@kilocode/cli', version: '7.7.7', command: 'kilo' };
