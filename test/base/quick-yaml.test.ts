import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDocument } from 'yaml';
import { quickFields } from '../../src/base/text/quick-yaml.js';

const WORDS = [
  'a',
  'b c',
  'null',
  'true',
  'True',
  'yes',
  '1',
  '017',
  '1.0',
  '1.2.3',
  '0x1F',
  '1e3',
  '-0',
  '.5',
  '~',
  'é',
  '__proto__',
];
const SIGNS = [
  ...':-#"\'\\[]{},|>&*!?%@`\t\u00a0\u2028',
  ': ',
  ' #',
  '"x"',
  "'x'",
  '[a, b]',
  '>-',
  '|+',
  '<<',
  '---',
  ' ',
];
const piece = fc.oneof({ arbitrary: fc.constantFrom(...WORDS), weight: 3 }, fc.constantFrom(...SIGNS));
const line = fc.tuple(
  fc.constantFrom('', '', '', ' ', '  ', '  ', '    ', '- ', '  - '),
  fc.constantFrom('', 'a: ', 'b: ', 'c: ', 'd:', 'true: ', 'e-f: '),
  fc.array(piece, { maxLength: 3 }).map((pieces) => pieces.join('')),
  fc.constantFrom('\n', '\n', '\r\n'),
);
const block = fc.tuple(fc.constantFrom('k: v\n', 'k:\n', 'k: |\n', 'k: >-\n'), fc.array(line, { maxLength: 3 }));

test('whatever the quick parser takes, the full one reads as the same', () => {
  let taken = 0;
  const agrees = (pieces) => {
    const text = pieces.flat(2).join('');
    const quick = quickFields(text);
    if (!quick) return;
    taken++;
    const full = parseDocument(text, { logLevel: 'silent' });
    expect([full.errors, full.toJS()], JSON.stringify(text)).toEqual([[], quick]);
  };
  fc.assert(fc.property(block, agrees), { seed: 21, numRuns: Number(process.env.RUNS ?? 20_000) });
  expect(taken).toBeGreaterThan(2000);
});
