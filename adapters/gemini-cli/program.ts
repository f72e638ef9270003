import type { Program } from '../../src/adapter/index.js';

export const program: Program = { package: '@google/gemini-cli', version: '0.72.0', command: 'gemini' };
