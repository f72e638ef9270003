import type { Program } from '../../src/model/contract/program.js';

export const program: Program = { package: '@openai/codex', version: '0.177.3', command: 'codex' };
