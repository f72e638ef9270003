import type { CommandSpec } from '../command.js';

export const TESTING: readonly CommandSpec[] = [];
