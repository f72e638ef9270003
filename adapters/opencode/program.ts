import type { Program } from '../../src/adapter/index.js';

export const program: Program = { package: 'opencode-ai', version: '1.19.5', command: 'opencode' };
