import { test } from 'vitest';
import { expectOldOrNew, OPERATIONS } from '../install/faults.js';
import { FILE_CLIENTS } from '../install/machine.js';

// The unit tests do this for one client. With all of those that take files it is too slow for them.
test.each(['kill', 'fail'].flatMap((mode) => Object.keys(OPERATIONS).map((operation) => [mode, operation])))(
  'after a %s at any write of %s, each client is in the old state or the new one',
  (mode, operation) => expectOldOrNew(operation, mode, FILE_CLIENTS),
);
