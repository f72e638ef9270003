import { expect, test } from 'vitest';
import { run } from '../../../src/base/process/process.js';
import { withSandbox } from '../../../src/trial/sandbox/sandbox.js';
import { Executable, folderWith } from '../../support/folders.js';

test.each([true, false])('npm knows that offline is %s, also under a client that drops variables', async (offline) => {
  const env = { npm_config_offline: undefined, npm_config_update_notifier: 'false' };
  const { stdout } = await withSandbox({ path: process.env.PATH, offline }, (sandbox) =>
    sandbox.run(['npm', 'config', 'get', 'offline'], { env }),
  );
  expect(stdout.trim()).toBe(String(offline));
});

test('a program is never taken from the working folder', async () => {
  const cwd = folderWith({ tool: new Executable('#!/bin/sh\n') });
  await expect(run(['tool'], { cwd, env: { PATH: '.' }, timeLimitMs: 10_000 })).rejects.toThrow('tool is not on PATH');
});
