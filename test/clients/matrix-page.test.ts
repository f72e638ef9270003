import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { browser as companion } from '../../adapters/vscode/program.js';
import { findCommand } from '../../src/base/process/search-path.js';
import { cli } from '../support/cli.js';
import { folderWith } from '../support/folders.js';
import { describeUnless } from '../support/shared.js';
import { hostileMatrix, sampleMatrix } from '../trial/matrix/sample.js';

const executablePath = findCommand(companion.commands, process.env.PATH);

describeUnless(!executablePath && 'Chromium is not on PATH', 'matrix.html in Chromium', () => {
  let browser: Awaited<ReturnType<typeof chromium.launch>>;
  beforeAll(async () => {
    // Chromium puts a socket in TMPDIR, and this run's path is too long for one.
    browser = await chromium.launch({ executablePath, env: { ...process.env, TMPDIR: '/tmp' } });
  });
  afterAll(() => browser.close());

  async function open(matrix, options = {}) {
    const cwd = folderWith({ 'shard.json': matrix });
    expect(cli(['test', '--merge', 'shard.json', '--out', 'reports'], { cwd }).status).toBe(0);
    const page = await browser.newPage(options);
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(join(cwd, 'reports', 'matrix.html')).href);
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

  test('the top says where it passes by each route, and leaves out a client that was not run', async () => {
    const { page } = await open(sampleMatrix());
    const cards = await page.locator('.score').allInnerTexts();
    expect(cards.map((text) => text.match(/\d of \d|[✓✗] .*/g))).toEqual([
      ['1 of 2', '✗ Claude Code', '✓ Codex'],
      ['2 of 2', '✓ Claude Code', '✓ Codex'],
    ]);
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
