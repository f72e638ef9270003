import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MATRIX_BLOCK } from '../../../src/base/tree/digest.js';
import { DISABLED } from '../../../src/trial/matrix/file.js';
import { notesOf } from '../../../src/trial/matrix/notes.js';
import { packed } from '../../pack/releases.js';
import { cli } from '../../support/cli.js';
import { folderWith, textIn } from '../../support/folders.js';
import { codesOf, pluginFolder, remote } from '../../support/plugins.js';
import { sampleMatrix } from './sample.js';

/** The stored run, had its server fared so on its own and in each client that was run. */
function matrixWith(alone, inClients, more = {}) {
  const matrix = sampleMatrix();
  const [plugin] = matrix.plugins;
  Object.assign(plugin.servers[0], alone);
  for (const { routes } of plugin.clients.filter(({ version }) => version))
    for (const entry of routes.plugport.results.filter(({ kind }) => kind === 'server')) entry.result = inClients;
  Object.assign(plugin, more);
  return matrix;
}

test('a failure that several clients share is told once', () => {
  const [plugin] = matrixWith({}, 'failed').plugins;
  for (const { routes } of plugin.clients) for (const entry of routes.plugport.results) entry.detail = 'No.';
  const failures = notesOf(plugin).filter(({ where, what }) => what === 'failed' && where.endsWith(', plugport'));
  expect(failures.map(({ where }) => where)).toEqual([expect.stringMatching(/^.+ and .+, plugport$/)]);
});

const NEVER_RAN = { result: 'untested', detail: 'It needs --env KEY.' };
const PASS = { summary: '✓ Passes in 2 of 2', badge: 'passes in 2 clients', exits: [0, 0], packing: [] };
const DOUBT = {
  summary: '? 1 server was not seen to run. Unproven in 2 tested clients.',
  badge: 'a server never ran',
  exits: [0, 1],
  packing: ['matrix-unproven'],
};
const FAILURE = { exits: [1, 1], packing: ['matrix-failed'] };

test.each([
  ['ran', matrixWith({}, 'ran'), PASS],
  ['is disabled', matrixWith({ result: 'untested', detail: DISABLED }, 'loaded'), PASS],
  ['was only listed', matrixWith(NEVER_RAN, 'loaded'), DOUBT],
  ['ran only on its own', matrixWith({}, 'loaded'), DOUBT],
  ['was not seen', matrixWith(NEVER_RAN, 'untested'), DOUBT],
  ['failed', matrixWith({}, 'failed'), { ...FAILURE, summary: '✗ Passes in 0 of 2', badge: 'fails in 2 of 2' }],
  [
    'ran beside errors',
    matrixWith({}, 'ran', { errors: 1 }),
    { ...FAILURE, summary: '✗ The source has errors.', badge: 'has errors' },
  ],
])('every report and gate agrees on a server that %s', async (_fate, matrix, { summary, badge, exits, packing }) => {
  const cwd = folderWith({ 'a.json': matrix, 'README.md': MATRIX_BLOCK.start + MATRIX_BLOCK.end });
  const { status, stdout } = cli(['test', '--merge', 'a.json', '--out', 'out', '--readme', 'README.md'], { cwd });
  expect(stdout).toContain(summary);
  for (const report of ['out/matrix.md', 'out/matrix.html', 'README.md'])
    expect(textIn(cwd, report)).toContain(summary.slice(2));
  expect(textIn(cwd, 'out/badge.svg')).toContain(badge);
  expect([status, cli(['test', '--merge', 'a.json', '--require', 'codex'], { cwd }).status]).toEqual(exits);

  const { source, plugins } = await packed({ skills: ['a'] }, { dryRun: true });
  const [{ name, digest }] = plugins;
  folderWith({ 'b.json': { ...matrix, plugins: [{ ...matrix.plugins[0], name, digest }] } }, cwd);
  const { found, written } = await packed(source, { matrix: join(cwd, 'b.json') });
  expect([codesOf({ diagnostics: found }), written]).toEqual([packing, exits[0] === 0]);
});

test('a server that was only listed gets no tick', () => {
  const cwd = folderWith({ 'a.json': matrixWith(NEVER_RAN, 'loaded') });
  cli(['test', '--merge', 'a.json', '--out', 'out'], { cwd });
  expect(textIn(cwd, 'out/matrix.md')).toMatch(/^\| Codex .*\| \? loaded \|$/m);
  expect(textIn(cwd, 'out/matrix.html')).toContain('<span class="pill untested">? Codex</span>');
});

test('--require portable fails on a server that never ran on its own', () => {
  const source = pluginFolder({ servers: { far: remote() } });
  const { status, json } = cli(['test', source, '--target', 'portable', '--require', 'portable', '--json']);
  expect([status, ...codesOf(json())]).toEqual([1, 'target-untested']);
});

test("a plugin's errors are kept in its matrix", () => {
  const source = pluginFolder({ skills: ['a'], servers: { bad: { type: 'stdio' } } });
  expect(cli(['test', source, '--target', 'portable', '--json']).json().matrix.plugins[0].errors).toBe(1);
});
