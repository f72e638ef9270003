import { test } from 'vitest';
import { expectOldOrNew, OPERATIONS } from '../install/faults.js';
import { isThorough } from './harness.js';

// Between them these two have every kind of claim: a folder, an entry in a shared file, and a whole file.
const CLIENTS = ['opencode', 'hermes'];

// Too slow for the unit tests, which break one operation in one way.
const modes = isThorough ? ['kill', 'fail'] : ['kill'];
test.each(modes.flatMap((mode) => Object.keys(OPERATIONS).map((operation) => [mode, operation])))(
  'after a %s at any write of %s, each client is in the old state or the new one',
  (mode, operation) => expectOldOrNew(operation, mode, CLIENTS),
);
