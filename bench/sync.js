// A `sync` with nothing to do, against Node doing nothing.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { against, PATH, PLUGPORT, printTable, scratch, timeInterleaved } from './measure.js';
import { portablePlugins, USUAL } from './plugins.js';

// These clients are found by their folders, and take a plugin with no program.
const CLIENT_FOLDERS = ['.cursor', '.config/opencode', '.hermes'];

const HOME = mkdtempSync(join(scratch, 'home-'));
for (const folder of CLIENT_FOLDERS) mkdirSync(join(HOME, folder), { recursive: true });
const place = { cwd: mkdtempSync(join(scratch, 'project-')), env: { HOME, PATH } };
execFileSync(
  process.execPath,
  [PLUGPORT, 'install', portablePlugins({ ...USUAL, plugins: 10 }), '--save', '--yes', '--json'],
  { ...place, stdio: 'ignore' },
);

const [ours, node] = timeInterleaved(
  [
    [PLUGPORT, 'sync'],
    ['-e', '0'],
  ],
  31,
  place,
);
printTable(
  ['Job', 'plugport', 'Against', 'Ratio', 'Goal'],
  [
    [
      '`sync`, ten plugins in three clients',
      `${Math.round(ours)} ms`,
      `\`node -e 0\`: ${Math.round(node)} ms`,
      (ours / node).toFixed(2),
      against(ours / node, 3),
    ],
  ],
);
