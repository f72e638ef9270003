import { expect, test } from 'vitest';
import { assertWritable } from '../../../src/trial/matrix/reports/write.js';
import { cli } from '../../support/cli.js';
import { contentsOf, folderWith, textIn } from '../../support/folders.js';
// As the first release wrote them. Never regenerate it: users keep such files.
import released from './reports-v1.json';

const merge = (cwd) => cli(['test', '--merge', 'matrix.json', '--out', '.'], { cwd });

test.each(Object.keys(released))("%s of the first release may be replaced, and a user's own may not", (name) => {
  const check = (text) => () => assertWritable({ out: folderWith({ [name]: text }) }, Object.keys(released));
  expect(check(released[name])).not.toThrow();
  expect(check('{ "mine": true }')).toThrow(`${name} is in the way`);
});

test('a merge writes into the folder that holds its input', () => {
  const cwd = folderWith({ 'matrix.json': released['matrix.json'] });
  expect([merge(cwd).status, merge(cwd).status]).toEqual([0, 0]);
  expect(textIn(cwd, 'badge.svg')).toContain('plugport: ');
});

test("a user's badge beside the three other reports stays", () => {
  const cwd = folderWith({ ...released, 'badge.svg': '<svg/>' });
  const before = contentsOf(cwd);
  expect(merge(cwd).stderr).toContain('badge.svg is in the way');
  expect(contentsOf(cwd)).toEqual(before);
});
