import type { Program } from '../../src/adapter/index.js';

export const program: Program = { package: 'cline', version: '3.0.76', command: 'cline' };
