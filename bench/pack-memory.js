// Packs a plugin that holds one large file, and gives the peak memory of the whole process. See docs/performance.md.
//   node bench/pack-memory.js [megabytes] [targets]
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const LIMIT_MB = 200;
// These give a zip, a tar.gz and the marketplace. More targets take longer; at most four archives are written at once.
const [megabytes = '500', targets = 'portable,openclaw'] = process.argv.slice(2);
const root = fileURLToPath(new URL('..', import.meta.url));
const REPORT_PEAK = `import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)));`;

const contents = {
  binary: () => randomBytes(1e6),
  text: () => randomBytes(5e5).toString('hex').replace(/.{80}/g, '$&\n').slice(0, 1e6),
};

function measure(...args) {
  const started = performance.now();
  const preload = `--import=data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`;
  const { status, output } = spawnSync(process.execPath, [preload, join(root, 'bin/plugport.js'), ...args], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
  });
  if (status !== 0) throw new Error(`plugport ${args[0]} failed:\n${output[1]}`);
  return {
    'peak MB': Math.round((Number(output[3]) * 1024) / 1e6),
    seconds: Math.round((performance.now() - started) / 100) / 10,
  };
}

const results = {};
for (const [kind, megabyte] of Object.entries(contents)) {
  const scratch = mkdtempSync(join(tmpdir(), 'plugport-bench-'));
  const [plugin, out] = [join(scratch, 'plugin'), join(scratch, 'release')];
  try {
    cpSync(join(root, 'examples/notes'), plugin, { recursive: true });
    for (let written = 0; written < Number(megabytes); written++) appendFileSync(join(plugin, 'large'), megabyte());
    results[`pack, ${megabytes} MB ${kind}`] = measure('pack', plugin, '--target', targets, '--out', out);
    results[`verify, ${megabytes} MB ${kind}`] = measure('verify', out);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
console.table(results);
if (Object.values(results).some((result) => result['peak MB'] >= LIMIT_MB)) {
  console.error(`Over the limit of ${LIMIT_MB} MB.`);
  process.exitCode = 1;
}
