import type { Program } from '../../src/adapter/index.js';

export const program: Program = { package: '@qwen-code/qwen-code', version: '0.24.4', command: 'qwen' };
