import type { Program } from '../../src/adapter/index.js';

export const program: Program = { package: '@earendil-works/pi-coding-agent', version: '1.11.0', command: 'pi' };
