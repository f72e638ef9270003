import type { CommandSpec } from './command.js';
import { AUTHORING } from './specs/authoring.js';
import { TESTING } from './specs/testing.js';

export const COMMANDS: readonly CommandSpec[] = [...AUTHORING, ...TESTING];
