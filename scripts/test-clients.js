// Runs test/clients in isolation, passing its arguments on to vitest. See docs/contributing/testing.md.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { importSource } from '../test/clients/import-source.js';

const { canRunLoopbackOnly, defaultCache, linkCommands, loopbackOnly } = await importSource(
  'src/trial/clients/cache.ts',
  'src/trial/sandbox/loopback-only.ts',
  'test/clients/commands.ts',
);

const root = fileURLToPath(new URL('..', import.meta.url));
const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '--project', 'clients'];
vitest.push(...process.argv.slice(2).filter((word) => word !== '--thorough'));

const scratch = await mkdtemp(join(tmpdir(), 'plugport-clients-'));
try {
  // Every sandbox is made in TMPDIR, so each home, project and installed plugin has a space in its path.
  const [PATH, HOME, TMPDIR] = ['bin', 'my home', 't mp'].map((name) => join(scratch, name));
  for (const folder of [PATH, HOME, TMPDIR]) await mkdir(folder);
  const cache = defaultCache();
  await linkCommands(PATH, cache);

  const isolated = canRunLoopbackOnly();
  const env = { PATH, HOME, TMPDIR, LANG: 'C.UTF-8', CI: process.env.CI, PLUGPORT_CACHE: cache };
  if (!process.stdout.isTTY) env.NO_COLOR = '1';
  if (process.argv.includes('--thorough')) env.PLUGPORT_TEST_THOROUGH = 'true';
  // Without this mark the tests start no client, and say that they were skipped.
  if (isolated) env.PLUGPORT_TEST_ISOLATED = 'true';
  const [command, ...args] = isolated ? loopbackOnly(vitest) : vitest;
  const child = spawn(command, args, { cwd: root, env, stdio: 'inherit' });
  // `unshare` ignores gentler signals, and takes every process inside with it.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill('SIGKILL'));
  const [code] = await once(child, 'exit');
  process.exitCode = code ?? 1;
} finally {
  await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
}
