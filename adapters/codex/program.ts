import type { Program } from '../../src/adapter/index.js';

export const program: Program = { package: '@openai/codex', version: '0.177.3', command: 'codex' };
