import type { Program } from '../../src/adapter/index.js';

export const program: Program = { package: '@anthropic-ai/claude-code', version: '2.1.358', command: 'claude' };
