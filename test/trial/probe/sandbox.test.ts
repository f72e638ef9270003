import { existsSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { canRunLoopbackOnly, loopbackOnly } from '../../../src/trial/sandbox/loopback-only.js';
import { withSandbox } from '../../../src/trial/sandbox/sandbox.js';

const options = { path: process.env.PATH };
const print = (expression) => [process.execPath, '-p', `JSON.stringify(${expression})`];

test('a command gets a scratch home and only the variables passed to it', async () => {
  vi.stubEnv('AMBIENT_SECRET', 'hidden');
  onTestFinished(() => vi.unstubAllEnvs());
  await withSandbox({ ...options, env: { PASSED: 'yes' } }, async (sandbox) => {
    const { stdout } = await sandbox.run(print('{ ...process.env, cwd: process.cwd(), home: os.homedir() }'));
    expect(JSON.parse(stdout)).toMatchObject({ PASSED: 'yes', cwd: sandbox.project, home: sandbox.home });
    expect(stdout).not.toContain('AMBIENT_SECRET');
  });
});

test('neither files nor processes outlast a sandbox', async () => {
  const { home, running } = await withSandbox(options, async (sandbox) => ({
    home: sandbox.home,
    running: sandbox.start([process.execPath, '-e', 'setInterval(() => {}, 1000)']),
  }));
  expect(existsSync(home)).toBe(false);
  await expect(running.finished).rejects.toThrow(/was ended|exited/);
});

test.skipIf(!canRunLoopbackOnly())('loopback is the only network interface under `loopbackOnly`', async () => {
  const command = loopbackOnly(print('Object.keys(os.networkInterfaces())'));
  const { stdout } = await withSandbox(options, (sandbox) => sandbox.run(command));
  expect(JSON.parse(stdout)).toEqual(['lo']);
});
