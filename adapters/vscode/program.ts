import type { Program } from '../../src/clients/program.js';

export const program: Program = { package: 'code-server', version: '4.139.1', command: 'code-server' };
