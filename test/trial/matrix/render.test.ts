import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { renderMatrix } from '../../../src/cli/render/matrix.js';
import { readMatrix } from '../../../src/trial/matrix/file.js';
import { renderBadge } from '../../../src/trial/matrix/reports/badge.js';
import { renderHtml } from '../../../src/trial/matrix/reports/html.js';
import { renderMarkdown } from '../../../src/trial/matrix/reports/markdown.js';
import { folderWith } from '../../support/folders.js';
import { hostileMatrix, sampleMatrix } from './sample.js';

test('the Markdown has both routes, and says what was only expected', () => {
  const markdown = renderMarkdown(sampleMatrix());
  expect(markdown).toContain('Passes in 2 of 2 tested clients through plugport, and in 1 natively.');
  expect(markdown).toContain('| Claude Code | 2.1.358 | ✓ 2 loaded | ✓ 2 loaded | ✗ failed | ✓ ran |');
  expect(markdown).toMatch(/\| Cursor \| not run \|.*\| \? untested \(expect ran\) \|/);
});

test("a plugin's text stays text", () => {
  const matrix = hostileMatrix();
  const [markdown, page, terminal] = [renderMarkdown(matrix), renderHtml(matrix), renderMatrix(matrix.plugins[0])];
  for (const text of [markdown, page, stripVTControlCharacters(terminal)]) expect(text).toContain('u001b');
  for (const text of [markdown, page, terminal])
    for (const raw of ['\u001b[2J', '\u202e']) expect(text).not.toContain(raw);
  for (const text of [markdown, page, renderBadge(matrix)]) expect(text).not.toMatch(/<script|<img|<!--/);
  expect(markdown).not.toMatch(/\[a\]|https:\/\/|`b`|^# c/m);
  expect(new Set(markdown.match(/^\|.*/gm).map((row) => row.split('|').length)).size).toBe(1);
});

test('the badge counts only clients that were run, by the plugport route', () => {
  const matrix = sampleMatrix();
  const [{ clients }] = matrix.plugins;
  expect(renderBadge(matrix)).toContain('passes in 2 clients');
  clients[0].routes.plugport.results[0].result = 'failed';
  expect(renderBadge(matrix)).toContain('fails in 1 of 2 clients');
  clients.splice(0, 2);
  expect(renderBadge(matrix)).toContain('plugport: untested');
});

test('a later format is refused with the fix', () => {
  const folder = folderWith({ 'matrix.json': { formatVersion: 2 } });
  expect(() => readMatrix(join(folder, 'matrix.json'))).toThrow(/format 2/);
});
