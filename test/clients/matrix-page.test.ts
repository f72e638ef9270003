import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { browser as companion } from '../../adapters/vscode/program.js';
import { findCommand } from '../../src/clients/search-path.js';
import { renderHtml } from '../../src/matrix/html.js';
import { hostileMatrix, sampleMatrix } from '../matrix/sample.js';
import { folderWith } from '../support/folders.js';
import { describeUnless } from '../support/shared.js';

const executablePath = findCommand(companion.commands, process.env.PATH);

describeUnless(!executablePath && 'Chromium is not on PATH', 'matrix.html in Chromium', () => {
  let browser: Awaited<ReturnType<typeof chromium.launch>>;
  beforeAll(async () => {
    // Chromium puts a socket in TMPDIR, and this run's path is too long for one.
    browser = await chromium.launch({ executablePath, env: { ...process.env, TMPDIR: '/tmp' } });
  });
  afterAll(() => browser.close());

  async function open(matrix, options = {}) {
    const page = await browser.newPage(options);
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(join(folderWith({ 'matrix.html': renderHtml(matrix) }), 'matrix.html')).href);
    return { page, requests };
  }

  test('a cell opens to its evidence, from the keyboard too, and nothing is loaded', async () => {
    const { page, requests } = await open(sampleMatrix());
    const cell = page.locator('tr', { hasText: 'Claude Code' }).locator('details', { hasText: '✗ failed' });
    const evidence = cell.getByText('Claude Code did not list it.');
    expect(await evidence.isVisible()).toBe(false);
    await cell.locator('summary').press('Enter');
    expect(await evidence.isVisible()).toBe(true);
    expect(requests).toHaveLength(1);
  });

  test.each([
    ['light', 1200, 'rgb(255, 255, 255)'],
    ['dark', 320, 'rgb(15, 19, 24)'],
  ])("in %s at %i px, a plugin's text is text and nothing overflows", async (colorScheme, width, background) => {
    const { page } = await open(hostileMatrix(), { colorScheme, viewport: { width, height: 800 } });
    const seen = await page.evaluate(() => {
      for (const details of document.querySelectorAll('details')) details.open = true;
      return {
        foreign: document.querySelectorAll('script, img, a').length,
        width: document.documentElement.scrollWidth,
        background: getComputedStyle(document.body).backgroundColor,
      };
    });
    expect(seen).toEqual({ foreign: 0, width, background });
    expect(await page.locator('h1').innerText()).toContain('<script>alert(1)</script>');
  });
});
