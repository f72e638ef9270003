import { join } from 'node:path';
import { expect, test } from 'vitest';
import { renderMatrix } from '../../../src/cli/render/matrix.js';
import { NOT_CHOSEN, readMatrix } from '../../../src/trial/matrix/file.js';
import { mergeMatrices } from '../../../src/trial/matrix/merge.js';
import { renderBadge } from '../../../src/trial/matrix/reports/badge.js';
import { renderHtml } from '../../../src/trial/matrix/reports/html.js';
import { renderJunit } from '../../../src/trial/matrix/reports/junit.js';
import { renderMarkdown } from '../../../src/trial/matrix/reports/markdown.js';
import { headline, standingOf } from '../../../src/trial/matrix/score.js';
import { packed } from '../../pack/releases.js';
import { cli } from '../../support/cli.js';
import { folderWith } from '../../support/folders.js';
import { codesOf } from '../../support/plugins.js';
import { sampleMatrix } from '../matrix/sample.js';

const LEFT_OUT = { result: 'untested', detail: NOT_CHOSEN.scenario };

/** The stored run in `year`, had each client that was run played these scenarios. */
function runWith(fates, year = 2030) {
  const matrix = sampleMatrix();
  const [plugin] = matrix.plugins;
  const entries = Object.entries(fates).map(([name, fate]) => ({
    name,
    ...(typeof fate === 'string' ? { result: fate, detail: 'So it went.' } : fate),
  }));
  for (const { routes, conditions } of plugin.clients.filter(({ version }) => version)) {
    conditions.date = `${year}-01-01T00:00:00.000Z`;
    routes.plugport.results.push(...entries.map((entry) => ({ kind: 'scenario', ...entry })));
  }
  const [{ conditions }] = plugin.clients;
  plugin.scenarios = entries.map(({ name }) => ({ name, result: 'unsupported', detail: '', conditions }));
  return matrix;
}

const merged = (...matrices) =>
  mergeMatrices(
    matrices.map((matrix) => ({ path: 'a.json', matrix })),
    [],
  ).plugins;

test.each([
  ['ran', 'Scenarios: 2 passed. Passes in 2 of 2', 'passes in 2 clients', 0, []],
  ['unsupported', 'Scenarios: 1 passed. Passes in 2 of 2', 'passes in 2 clients', 0, []],
  ['untested', '1 passed, 1 untested in some client. Unproven', 'a scenario is untested', 1, ['matrix-unproven']],
  [LEFT_OUT, '1 passed, 1 left out by --scenario. Unproven', 'a scenario is untested', 1, ['matrix-unproven']],
  ['failed', '1 failed, 1 passed. Passes in 0 of 2', 'fails in 2 of 2', 1, ['matrix-failed']],
])('every report and gate agrees on a scenario that is %j', async (fate, summary, badge, exit, packing) => {
  const matrix = runWith({ a: 'ran', b: fate });
  for (const text of [renderMarkdown(matrix), renderHtml(matrix)]) expect(text).toContain(summary);
  expect(renderBadge(matrix)).toContain(badge);
  expect(renderJunit(matrix, []).includes('<failure')).toBe(fate === 'failed');

  const { source, plugins } = await packed({ skills: ['a'] }, { dryRun: true });
  Object.assign(matrix.plugins[0], { name: plugins[0].name, digest: plugins[0].digest });
  const cwd = folderWith({ 'a.json': matrix });
  expect(cli(['test', '--merge', 'a.json', '--require', 'codex'], { cwd }).status).toBe(exit);
  expect(codesOf({ diagnostics: (await packed(source, { matrix: join(cwd, 'a.json') })).found })).toEqual(packing);
});

test('partial runs add up to a whole one, and hide no earlier failure', () => {
  const later = runWith({ a: LEFT_OUT, b: 'ran' }, 2031);
  expect(standingOf(merged(later, runWith({ a: 'ran', b: LEFT_OUT })))).toBe('passed');
  expect(standingOf(merged(later, runWith({ a: 'failed', b: 'failed' })))).toBe('failed');
});

test('a run of the first release merges with a new one, and proves no scenario', () => {
  const released = sampleMatrix();
  for (const { conditions } of released.plugins[0].clients) conditions.os = 'darwin';
  const plugins = merged(released, runWith({ a: 'ran' }));
  expect(headline(plugins)).toContain('Scenarios: 1 untested in some client. Unproven');
  const folder = folderWith({ 'a.json': { formatVersion: 1, plugins } });
  expect(readMatrix(join(folder, 'a.json')).plugins[0].clients).toHaveLength(5);
});

test('the context cost is in each report, by part and client', () => {
  const matrix = sampleMatrix();
  const size = (characters) => ({ characters, tokens: characters / 4 });
  const parts = [
    { kind: 'skill', name: 'small', ...size(40) },
    { kind: 'server', name: 'db', tool: '<b>', ...size(1200) },
  ];
  const [first, second] = matrix.plugins[0].clients;
  first.context = { ...size(1260), parts, unattributed: size(20) };
  second.context = { why: 'It sent no request.' };
  const stored = readMatrix(join(folderWith({ 'a.json': matrix }), 'a.json'));
  for (const text of [renderMarkdown(stored), renderHtml(stored), renderMatrix(stored.plugins[0])]) {
    expect(text).toMatch(/tool db\/.*1,200 \(300\).*skill small.*40 \(10\).*20 \(5\).*total.*1,260 \(315\)/s);
    expect(text).toContain('Codex: its context was not measured. It sent no request.');
  }
  expect(renderHtml(stored)).not.toContain('db/<b>');
  first.context = { parts: 'none' };
  expect(() => readMatrix(join(folderWith({ 'a.json': matrix }), 'a.json'))).toThrow(/context/);
});
