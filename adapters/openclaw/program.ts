import type { Program } from '../../src/adapter/index.js';

export const program: Program = { package: 'openclaw', version: '2026.9.6', command: 'openclaw', memoryGb: 16 };
