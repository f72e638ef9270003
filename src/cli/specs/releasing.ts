import type { CommandSpec } from '../command.js';

export const RELEASING: readonly CommandSpec[] = [];
