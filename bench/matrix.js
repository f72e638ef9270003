// Times `plugport test` on the example plugin, in three clients and in none. It needs `npm run clients:install`.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse, stringify } from 'yaml';
import { importSource } from '../test/clients/import-source.js';

const TARGETS = 'claude-code,copilot-cli,codex';
const RUNS = 5;

const { defaultCache, linkCommands, loopbackOnly } = await importSource(
  'src/trial/clients/cache.ts',
  'src/trial/sandbox/loopback-only.ts',
  'test/clients/commands.ts',
);
const cwd = fileURLToPath(new URL('..', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'plugport-bench-'));

/** A copy of the example, with its scenarios repeated or cut to this number. */
function exampleWith(count) {
  const copy = join(folder, `notes-${count}`);
  cpSync(join(cwd, 'examples/notes'), copy, { recursive: true });
  const file = join(copy, 'dev.plugport/scenarios/notes.yaml');
  const { scenarios } = parse(readFileSync(file, 'utf8'));
  const numbered = (_, index) => ({ ...scenarios[index % scenarios.length], name: `number ${index}` });
  writeFileSync(file, stringify({ formatVersion: 1, scenarios: Array.from({ length: count }, numbered) }));
  return copy;
}

function secondsOfOneRun(words) {
  const [command, ...args] = loopbackOnly([process.execPath, 'bin/plugport.js', 'test', ...words]);
  const env = { PATH: folder, HOME: folder };
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(`The run failed:\n${stdout}${stderr}`);
  return (performance.now() - started) / 1000;
}

try {
  await linkCommands(folder, defaultCache());
  const inClients = ['--target', TARGETS, '--require', TARGETS];
  const jobs = {
    'no scenario': [exampleWith(0), ...inClients],
    'ten scenarios': [exampleWith(10), ...inClients],
    'no client': ['examples/notes', '--no-clients'],
  };
  for (const [title, words] of Object.entries(jobs)) {
    // The first run fills the file system's cache.
    const [, ...warm] = Array.from({ length: RUNS + 1 }, () => secondsOfOneRun(words));
    const [fastest, median, slowest] = [0, RUNS >> 1, RUNS - 1].map((rank) =>
      warm.toSorted((a, b) => a - b)[rank].toFixed(2),
    );
    console.log(
      `${title}: median ${median} s (${fastest} to ${slowest}) of ${RUNS} warm runs on ${availableParallelism()} cores`,
    );
  }
} finally {
  rmSync(folder, { recursive: true });
}
