import type { Program } from '../../src/model/contract/program.js';

export const program: Program = { package: 'opencode-ai', version: '1.19.5', command: 'opencode' };
