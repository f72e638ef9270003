import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { outputFile } from 'fs-extra/esm';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { isInstalled } from '../../../src/trial/clients/cache.js';
import { installClients } from '../../../src/trial/clients/install.js';

const client = { package: '@acme/client', version: '1.0.0', command: 'client' };

/** Puts a stand-in for npm on `PATH` that unpacks the commands, and then runs `lastLine`. */
async function setUp(lastLine) {
  const folder = await mkdtemp(join(tmpdir(), 'plugport-test-'));
  const npm = `#!/bin/sh\nmkdir -p node_modules/.bin\ntouch node_modules/.bin/node node_modules/.bin/client\n${lastLine}\n`;
  await outputFile(join(folder, 'bin', 'npm'), npm, { mode: 0o755 });
  vi.stubEnv('PATH', [join(folder, 'bin'), process.env.PATH].join(delimiter));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    return rm(folder, { recursive: true });
  });
  return join(folder, 'cache');
}

describe.skipIf(process.platform === 'win32')('installClients', () => {
  test('installs each version once', async () => {
    const cache = await setUp('true');
    await installClients(cache, [client]);
    const progress = [];
    const clients = [client, { ...client, version: '2.0.0' }];
    await installClients(cache, clients, ({ command }, state) => progress.push(`${command} ${state}`));
    expect(progress).toEqual(['node cached', 'client cached', 'client installing', 'client installed']);
  });

  test('one client that fails does not keep the others from being installed', async () => {
    const cache = await setUp('case "$PWD" in *client@1.0.0*) exit 1;; *client@*) sleep 0.1;; esac');
    const other = { ...client, version: '2.0.0' };
    await expect(installClients(cache, [client, other])).rejects.toThrow('@acme/client@1.0.0');
    expect([client, other].map((each) => isInstalled(cache, each))).toEqual([false, true]);
  });

  test('an install that fails at its last step leaves nothing', async () => {
    const cache = await setUp('test "$1" != rebuild');
    await expect(installClients(cache, [client])).rejects.toThrow(/exited with 1/);
    expect(isInstalled(cache, client)).toBe(false);
    expect(await readdir(join(cache, 'clients'))).toEqual([expect.stringMatching(/^node@/)]);
  });
});
