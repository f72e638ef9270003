import { expect, test } from 'vitest';
import * as door from '../src/adapter/index.js';
import * as library from '../src/index.js';

// A name in these lists is released, and stays.

test('plugport/adapter exports a few helpers, on purpose', () => {
  expect(Object.keys(door).sort().join(' ')).toBe(
    'CONFORMING degraded dropped metadata portableLayout serverMap stdioShape textFile translated typedRemoteShape',
  );
});

test('the library exports its commands, and little else', () => {
  expect(Object.keys(library).sort().join(' ')).toBe(
    'PlugportError build check convert diff doctor init inspect install list pack portableLayout rollback secret sync targets test uninstall update verify',
  );
});
