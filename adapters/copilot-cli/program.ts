import type { Program } from '../../src/adapter/index.js';

export const program: Program = { package: '@github/copilot', version: '1.0.102', command: 'copilot' };
