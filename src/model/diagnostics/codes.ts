import { CATALOG_CODES } from './codes/catalogs.js';
import { CONFINING_CODES } from './codes/confining.js';
import { CONVERTING_CODES } from './codes/converting.js';
import { DEPENDENCY_CODES } from './codes/dependencies.js';
import { INSTALLING_CODES } from './codes/installing.js';
import { LOCKING_CODES } from './codes/locking.js';
import { PACKAGE_CODES } from './codes/package.js';
import { PART_CODES } from './codes/parts.js';
import { PITFALL_CODES } from './codes/pitfalls.js';
import { REFERENCE_CODES } from './codes/references.js';
import { RELEASING_CODES } from './codes/releasing.js';
import { REVIEWING_CODES } from './codes/reviewing.js';
import { SKILL_CODES } from './codes/skills.js';
import { TARGET_CODES } from './codes/targets.js';
import { TESTING_CODES } from './codes/testing.js';
import { USAGE_CODES } from './codes/usage.js';
import type { CodeInfo } from './diagnostic.js';

/** Every diagnostic code, under its heading in the manual. A released code keeps its name and meaning. */
export const CODE_GROUPS = {
  'The standard': PACKAGE_CODES,
  'Valid, and will not work': PITFALL_CODES,
  Dependencies: DEPENDENCY_CODES,
  Targets: TARGET_CODES,
  Catalogs: CATALOG_CODES,
  'Converting, and publishing in place': CONVERTING_CODES,
  Skills: SKILL_CODES,
  References: REFERENCE_CODES,
  'Commands, agents, hooks and rules': PART_CODES,
  Installing: INSTALLING_CODES,
  Confinement: CONFINING_CODES,
  'The lock file': LOCKING_CODES,
  Testing: TESTING_CODES,
  Releases: RELEASING_CODES,
  'Review and policy': REVIEWING_CODES,
  'Running a command': USAGE_CODES,
};

type Group = (typeof CODE_GROUPS)[keyof typeof CODE_GROUPS];
type KeysOfEach<T> = T extends unknown ? keyof T : never;

export type Code = KeysOfEach<Group>;

export const CODES: Record<Code, CodeInfo> = Object.assign({}, ...Object.values(CODE_GROUPS));
