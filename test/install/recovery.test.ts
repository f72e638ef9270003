import { test } from 'vitest';
import { expectOldOrNew } from './faults.js';

// test/clients/install-recovery.test.ts breaks every operation in both ways, for more clients at once.
test.each([
  ['kill', 'install'],
  ['fail', 'update'],
  ['kill', 'uninstall'],
])('after a %s at any write of %s, the state is the old one or the new one', (mode, operation) =>
  expectOldOrNew(operation, mode, ['hermes']),
);
