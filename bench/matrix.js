// Times `plugport test` on the example plugin in three clients, by both routes. It needs `npm run clients:install`.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { importSource } from '../test/clients/import-source.js';

const TARGETS = 'claude-code,copilot-cli,codex';
const RUNS = 5;

const { defaultCache, linkCommands, loopbackOnly } = await importSource(
  'src/trial/clients/cache.ts',
  'src/trial/sandbox/loopback-only.ts',
  'test/clients/commands.ts',
);
const cwd = fileURLToPath(new URL('..', import.meta.url));
const [command, ...args] = loopbackOnly([
  process.execPath,
  'bin/plugport.js',
  'test',
  'examples/notes',
  '--target',
  TARGETS,
  '--require',
  TARGETS,
]);

function secondsOfOneRun(env) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(`The run failed:\n${stdout}${stderr}`);
  return (performance.now() - started) / 1000;
}

const folder = mkdtempSync(join(tmpdir(), 'plugport-bench-'));
try {
  await linkCommands(folder, defaultCache());
  const env = { PATH: folder, HOME: folder };
  // The first run fills the file system's cache.
  const [, ...warm] = Array.from({ length: RUNS + 1 }, () => secondsOfOneRun(env));
  const [fastest, median, slowest] = [0, RUNS >> 1, RUNS - 1].map((rank) =>
    warm.toSorted((a, b) => a - b)[rank].toFixed(1),
  );
  console.log(
    `test --target ${TARGETS}: median ${median} s (${fastest} to ${slowest}) of ${RUNS} warm runs on ${availableParallelism()} cores`,
  );
} finally {
  rmSync(folder, { recursive: true });
}
