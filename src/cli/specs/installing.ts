import type { CommandSpec } from '../command.js';

export const INSTALLING: readonly CommandSpec[] = [];
