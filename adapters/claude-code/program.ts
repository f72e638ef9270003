import type { Program } from '../../src/model/contract/program.js';

export const program: Program = { package: '@anthropic-ai/claude-code', version: '2.1.358', command: 'claude' };
