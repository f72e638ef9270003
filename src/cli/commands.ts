import type { CommandSpec } from './command.js';
import { AUTHORING } from './specs/authoring.js';
import { INSTALLING } from './specs/installing.js';
import { RELEASING } from './specs/releasing.js';
import { REVIEWING } from './specs/reviewing.js';
import { TESTING } from './specs/testing.js';

export const COMMANDS: readonly CommandSpec[] = [...AUTHORING, ...INSTALLING, ...TESTING, ...RELEASING, ...REVIEWING];
