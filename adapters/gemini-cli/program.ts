import type { Program } from '../../src/model/contract/program.js';

export const program: Program = { package: '@google/gemini-cli', version: '0.72.0', command: 'gemini' };
