import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { formatJson } from '../../../src/base/text/json.js';
import { MATRIX_BLOCK } from '../../../src/base/tree/digest.js';
import { OUTPUT_MARKER } from '../../../src/model/settings.js';
import { readMatrix } from '../../../src/trial/matrix/file.js';
import { mergeMatrices } from '../../../src/trial/matrix/merge.js';
import { cli } from '../../support/cli.js';
import { folderWith, jsonIn, pathsIn, textIn } from '../../support/folders.js';
import { codesOf, pluginFolder, remote } from '../../support/plugins.js';
import { sampleMatrix } from './sample.js';

const BLOCK = `${MATRIX_BLOCK.start}\r\n${MATRIX_BLOCK.end}`;
const plugin = (files = {}) => pluginFolder({ skills: ['greet'], servers: { events: remote({ type: 'sse' }) }, files });

test('a missing client is untested, and an expectation is no pass', () => {
  const { status, json } = cli(['test', plugin(), '--target', 'claude-code,codex@0.1.0', '--json']);
  const { 'claude-code': claude, codex } = json().plugins[0].targets;
  expect(status).toBe(0);
  expect(claude.version).toBeNull();
  expect(claude.routes.native.results).toMatchObject([
    { kind: 'skill', result: 'untested' },
    { kind: 'server', result: 'untested', expected: 'failed', detail: expect.stringContaining('not observed') },
  ]);
  expect(claude.routes.plugport.results[1]).toMatchObject({ result: 'untested', expected: 'ran' });
  expect(codex.routes.plugport.results).toMatchObject([
    { result: 'untested', detail: expect.stringContaining('plugport clients install codex@0.1.0') },
    { result: 'unsupported' },
  ]);
});

test('--require fails on an untested target, chosen or not', () => {
  const { status, json } = cli(['test', plugin(), '--target', 'cursor', '--require', 'codex', '--json']);
  expect([status, ...codesOf(json())]).toEqual([1, 'target-untested']);
  expect(Object.keys(json().plugins[0].targets)).toEqual(['codex', 'cursor']);
});

test('reports inside the plugin leave its digest, and every other byte of the README, alone', () => {
  const [before, after] = ['\ufeff# Café\r\n', '\r\nThe end'];
  const cwd = plugin({ 'README.md': before + BLOCK + after });
  const digest = () =>
    cli(['test', '--out', 'my matrix', '--readme', 'README.md', '--json'], { cwd }).json().matrix.plugins[0].digest;
  expect(digest()).toBe(digest());
  expect(pathsIn(join(cwd, 'my matrix'))).toEqual([
    OUTPUT_MARKER,
    'badge.svg',
    'matrix.html',
    'matrix.json',
    'matrix.md',
  ]);
  expect(readMatrix(join(cwd, 'my matrix', 'matrix.json')).plugins[0].name).toBe('demo');
  const block = textIn(cwd, 'my matrix', 'matrix.md').replaceAll('\n', '\r\n');
  expect(textIn(cwd, 'README.md')).toBe(
    `${before}${MATRIX_BLOCK.start}\r\n\r\n${block}\r\n${MATRIX_BLOCK.end}${after}`,
  );
});

test.each([
  [['test', '--readme', 'README.md'], 'readme-block-missing'],
  [['test', '--out', 'skills'], 'output-refused'],
  [['test', '--out', 'README.md'], 'output-refused'],
  [['test', '--env', 'KEY=hunter2'], 'usage'],
  [['test', '--env', 'UNSET'], 'usage'],
  [['test', '--timeout', 'soon'], 'usage'],
  [['test', '--target', 'codex@../../x'], 'usage'],
  [['test', '--merge', 'plugin.json'], 'matrix-invalid'],
  [['test', '--merge', '--network'], 'usage'],
  [['clients', 'install', 'cursor'], 'usage'],
  [['clients', 'install', 'codex'], 'client-install-failed'],
])('%j is refused with %s', (args, code) => {
  const { status, stdout, json } = cli([...args, '--json'], { cwd: plugin({ 'README.md': '# Demo\n' }) });
  expect([status, ...codesOf(json())]).toEqual([2, code]);
  expect(stdout).not.toContain('hunter2');
});

describe('--merge', () => {
  const sample = () => sampleMatrix();
  const merged = (...matrices) =>
    mergeMatrices(
      matrices.map((matrix, index) => ({ path: `${index}.json`, matrix })),
      ['claude-code', 'codex'],
    ).plugins[0];
  const changed = (change) => {
    const matrix = sample();
    for (const run of [...matrix.plugins[0].clients, ...matrix.plugins[0].servers]) change(run);
    return matrix;
  };
  const runsOf = ({ clients }, id) =>
    clients.filter(({ target }) => target === id).map(({ version, conditions }) => `${version} ${conditions.os}`);

  test('keeps each system and version, in any order', () => {
    const others = [
      changed((run) => Object.assign(run.conditions, { os: 'darwin' })),
      changed((run) => Object.assign(run, run.version && { version: '9.0.0' })),
    ];
    expect(runsOf(merged(sample(), ...others), 'codex')).toEqual(['0.177.3 darwin', '0.177.3 linux', '9.0.0 linux']);
    expect(runsOf(merged(...others, sample()), 'codex')).toEqual(runsOf(merged(sample(), ...others), 'codex'));
  });

  test('a run replaces a job that lacked the client, and an older run', () => {
    const later = (run) => Object.assign(run.conditions, { date: '2030-01-01T00:00:00.000Z' });
    const lacking = changed((run) => later(Object.assign(run, { version: undefined })));
    expect(runsOf(merged(lacking, sample()), 'codex')).toEqual(['0.177.3 linux']);
    expect(merged(changed(later), sample()).clients.map(({ conditions }) => conditions.date.slice(0, 4))).toEqual([
      '2030',
      '2030',
      '2030',
    ]);
  });

  test('judges and writes the whole, from files as people save them', () => {
    const cwd = folderWith({ 'a.json': `\ufeff${formatJson(sample()).replaceAll('\n', '\r\n')}`, 'b.json': sample() });
    expect(cli(['test', '--merge', 'a.json', 'b.json', '--require', 'codex', '--out', '.'], { cwd }).status).toBe(0);
    expect(jsonIn(cwd, 'matrix.json')).toEqual(sample());
    expect(cli(['test', '--merge', 'a.json', '--require', 'codex@1.0.0'], { cwd }).status).toBe(1);
  });

  test('refuses different digests, and writes nothing', () => {
    const other = sample();
    other.plugins[0].digest = `v1-${'0'.repeat(64)}`;
    const cwd = folderWith({ 'a.json': sample(), 'b.json': other });
    const { status, stderr } = cli(['test', '--merge', 'a.json', 'b.json', '--out', 'out'], { cwd });
    expect([status, stderr, pathsIn(cwd)]).toEqual([
      2,
      expect.stringContaining('a.json and b.json tested different contents'),
      ['a.json', 'b.json'],
    ]);
  });
});
