import { test } from 'vitest';
import { expectOldOrNew } from './faults.js';

// test/clients/install-recovery.test.ts breaks every operation in both ways, for two clients at once.
test('after a kill at any write of an update, the state is the old one or the new one', () =>
  expectOldOrNew('update', 'kill', ['hermes']));
