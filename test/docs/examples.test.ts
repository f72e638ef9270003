import { expect, test } from 'vitest';
import { patternOf } from '../support/manual.js';

test.each([
  [['a', '…', 'd'], 'a\nb\nc\nd\n', true],
  [['a … c'], 'a b c\n', true],
  [[], '', true],
  [[], 'a\n', false],
  [['a', 'c'], 'a\nb\nc\n', false],
  [['a … c'], 'a \n c\n', false],
  [['…', '1.0'], '120\n', false],
])('a page that shows %j fits the output %j: %s', (shown, output, fits) => {
  expect(patternOf(shown).test(output)).toBe(fits);
});
