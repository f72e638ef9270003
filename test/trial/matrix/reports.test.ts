import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MATRIX_BLOCK } from '../../../src/base/tree/digest.js';
import { BIN, cli } from '../../support/cli.js';
import { contentsOf, folderWith, textIn } from '../../support/folders.js';
import { codesOf } from '../../support/plugins.js';
import { sampleMatrix } from './sample.js';

const BLOCK = MATRIX_BLOCK.start + MATRIX_BLOCK.end;
const MERGE = ['test', '--merge', 'a.json'];
const withMatrix = (files = {}) => folderWith({ 'a.json': sampleMatrix(), ...files });

test.each(['badge.svg', 'matrix.md', 'matrix.html', 'matrix.json'])("the user's own %s is not replaced", (name) => {
  const cwd = withMatrix({ [`docs/${name}`]: 'mine' });
  const { status, json } = cli([...MERGE, '--out', 'docs', '--json'], { cwd });
  expect([status, codesOf(json()), contentsOf(join(cwd, 'docs'))]).toEqual([2, ['output-refused'], { [name]: 'mine' }]);
});

test.each([[MERGE], [['test', '--conformance']]])('%j replaces its own reports, and keeps what was added', (args) => {
  const cwd = withMatrix();
  cli([...args, '--out', 'out'], { cwd });
  folderWith({ 'out/CNAME': 'mine' }, cwd);
  expect(cli([...args, '--out', 'out'], { cwd }).status).toBe(0);
  expect(textIn(cwd, 'out/CNAME')).toBe('mine');
});

test('a README keeps its bytes that are not UTF-8', () => {
  const cwd = withMatrix();
  writeFileSync(join(cwd, 'README.md'), `Café ${BLOCK}`, 'latin1');
  cli([...MERGE, '--readme', 'README.md'], { cwd });
  expect(readFileSync(join(cwd, 'README.md'), 'latin1')).toMatch(/^Café [\s\S]*Passes in/);
});

test.skipIf(process.platform === 'win32')('a README that there is no room to write stays whole', () => {
  const cwd = withMatrix({ 'README.md': `${BLOCK}\n${'Words. '.repeat(10_000)}` });
  const before = contentsOf(cwd);
  const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, BIN, ...MERGE, '--readme', 'README.md'];
  const { status, stderr } = spawnSync('/bin/sh', limited, { cwd, env: {}, encoding: 'utf8' });
  expect(contentsOf(cwd)).toEqual(before);
  expect(status, stderr).toBe(2);
});
