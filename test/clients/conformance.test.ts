import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, projectRoot, textIn } from '../support/folders.js';
import { describeClient, plugportWithin } from './harness.js';

const PAGE = join(projectRoot, 'docs/reference/conformance.md');
const TIME_LIMIT_MS = 1_200_000;

// `npm run test:clients -- conformance -u` rewrites the table.
describeClient('vscode', () => {
  test('every client agrees with its adapter, and with docs/reference/conformance.md', {
    timeout: TIME_LIMIT_MS,
  }, async () => {
    const copy = join(folderWith({ 'page.md': readFileSync(PAGE, 'utf8') }), 'page.md');
    // The plugin has many servers, and other tests share the machine.
    const flags = ['--conformance', '--require', 'all', '--timeout', '60', '--jobs', '2', '--readme', copy];
    const { diagnostics, clients } = await plugportWithin(TIME_LIMIT_MS, 'test', ...flags);
    expect(diagnostics, JSON.stringify(clients.filter(({ version }) => !version))).toEqual([]);
    await expect(textIn(copy)).toMatchFileSnapshot(PAGE);
  });
});
