import type { Program } from '../../src/adapter/index.js';

export const program: Program = { package: '@moonshot-ai/kimi-code', version: '2.1.0', command: 'kimi' };
