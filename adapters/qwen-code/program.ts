import type { Program } from '../../src/model/contract/program.js';

export const program: Program = { package: '@qwen-code/qwen-code', version: '0.24.4', command: 'qwen' };
