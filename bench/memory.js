import { randomBytes } from 'node:crypto';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { JOBS } from './jobs.js';
import { against, PLUGPORT, peakMegabytes, printTable, scratch } from './measure.js';
import { portablePlugins, USUAL } from './plugins.js';

const MEGABYTE_OF = {
  binary: () => randomBytes(1e6),
  text: () => randomBytes(5e5).toString('hex').replace(/.{80}/g, '$&\n').slice(0, 1e6),
};

const rows = [];
function measure(label, goal, args) {
  const peak = peakMegabytes(args);
  rows.push([label, `${peak} MB`, against(peak, goal)]);
  if (peak >= goal) process.exitCode = 1;
}

measure('`check`, 10,000 skills', 300, JOBS.check({ ...USUAL, skills: 10_000 }));
for (const [kind, megabyte] of Object.entries(MEGABYTE_OF)) {
  const [plugin, out] = [portablePlugins(USUAL), join(scratch, 'release')];
  for (let written = 0; written < 500; written++) appendFileSync(join(plugin, 'large'), megabyte());
  // These targets give a zip, a tar.gz and the marketplace. At most four archives are written at once.
  measure(`\`pack\`, a 500 MB ${kind} file`, 200, [
    PLUGPORT,
    'pack',
    plugin,
    '--target',
    'portable,openclaw',
    '--out',
    out,
  ]);
  measure(`\`verify\`, that release`, 200, [PLUGPORT, 'verify', out]);
  for (const folder of [plugin, out]) rmSync(folder, { recursive: true });
}
printTable(['Job', 'Peak memory', 'Goal'], rows);
