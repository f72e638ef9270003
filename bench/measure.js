import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PLUGPORT = fileURLToPath(new URL('../bin/plugport.js', import.meta.url));

export const scratch = mkdtempSync(join(tmpdir(), 'plugport-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

// No client of this machine's is within reach.
export const PATH = join(scratch, 'bin');
mkdirSync(PATH);
for (const tool of ['bwrap', 'git', 'prlimit', 'sh', 'which']) {
  symlinkSync(execFileSync('which', [tool], { encoding: 'utf8' }).trim(), join(PATH, tool));
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs Node in a new working folder and a new home. `XDG_CACHE_HOME` lasts from run to run, as a user's does. */
export function runNode(args, { stdio = ['ignore', 'pipe', 'pipe'], env: more, cwd, statuses = [0] } = {}) {
  const home = mkdtempSync(join(scratch, 'run-'));
  const env = { PATH, HOME: home, XDG_CACHE_HOME: join(scratch, 'cache'), DO_NOT_TRACK: '1', ...more };
  const started = performance.now();
  const { status, output } = spawnSync(process.execPath, args, { cwd: cwd ?? home, env, stdio, maxBuffer: 2 ** 30 });
  const ms = performance.now() - started;
  if (!statuses.includes(status)) throw new Error(`${args.join(' ')} failed:\n${output[1]}${output[2]}`);
  rmSync(home, { recursive: true });
  return { ms, output };
}

/** The median milliseconds of each command. They take turns, so that a busy moment costs each the same. */
export function timeInterleaved(commands, rounds, options) {
  const times = commands.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, args] of commands.entries()) {
      const { ms } = runNode(args, options);
      // The first round fills the file system's caches.
      if (round > 0) times[index].push(ms);
    }
  }
  return times.map(median);
}

const REPORT_PEAK = `import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)));`;

export function peakMegabytes(args) {
  const preload = `--import=data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`;
  const { output } = runNode([preload, ...args], { stdio: ['ignore', 'pipe', 'pipe', 'pipe'] });
  return Math.round((Number(output[3]) * 1024) / 1e6);
}

export function printTable(header, rows) {
  const line = (cells) => `| ${cells.join(' | ')} |`;
  console.log(['', line(header), `|${'---|'.repeat(header.length)}`, ...rows.map(line)].join('\n'));
}

export const against = (value, goal) => (value <= goal ? `≤ ${goal}` : `≤ ${goal}, missed`);
