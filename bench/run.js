// Times whole processes against `node -e 0` and the fastest peers. See docs/reference/performance.md.
//   npm run bench [-- peers | scaling | memory | confine | sync | scans]
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { importSource } from '../test/clients/import-source.js';

const PEERS = ['@hiai-gg/agent-plugins-builder@0.1.0', 'plugins@1.3.4'];

const { defaultCache, loopbackOnly } = await importSource(
  'src/trial/clients/cache.ts',
  'src/trial/sandbox/loopback-only.ts',
);

const peers = join(defaultCache(), 'bench', PEERS.join('+').replaceAll('/', '-'));
if (!existsSync(join(peers, 'node_modules/.package-lock.json'))) {
  mkdirSync(peers, { recursive: true });
  const install = ['install', '--prefix', peers, '--ignore-scripts', '--no-audit', '--no-fund', ...PEERS];
  execFileSync('npm', install, { stdio: 'inherit' });
}

const named = process.argv.slice(2);
for (const part of named.length > 0 ? named : ['peers', 'scaling', 'memory', 'confine', 'sync', 'scans']) {
  const script = fileURLToPath(new URL(`${part}.js`, import.meta.url));
  const [command, ...args] = loopbackOnly([process.execPath, script]);
  const env = { ...process.env, BENCH_PEERS: join(peers, 'node_modules') };
  if (spawnSync(command, args, { env, stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
