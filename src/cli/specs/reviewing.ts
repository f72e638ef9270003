import type { CommandSpec } from '../command.js';

export const REVIEWING: readonly CommandSpec[] = [];
