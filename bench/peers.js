import { join } from 'node:path';
import { JOBS } from './jobs.js';
import { against, printTable, timeInterleaved } from './measure.js';
import { claudePlugins, portablePlugins, USUAL } from './plugins.js';

const BUILDER = join(process.env.BENCH_PEERS, '@hiai-gg/agent-plugins-builder/bin/cli.js');
const PLUGINS = join(process.env.BENCH_PEERS, 'plugins/dist/index.js');

const PEER_JOBS = {
  check: (size) => [BUILDER, 'package', portablePlugins(size), '--dry-run'],
  convert: (size) => [BUILDER, 'migrate', claudePlugins(size, '.claude/skills'), '--from', 'claude', '--output', 'out'],
  build: (size) => [PLUGINS, 'add', portablePlugins(size), '-t', 'claude-code', '-y'],
  pack: (size) => [BUILDER, 'package', portablePlugins(size), '--output', 'out'],
};

const SIZES = [
  { label: 'usual', size: USUAL, rounds: 31, goals: { check: 0.6, convert: 0.8, build: 0.8, pack: 0.8 } },
  {
    label: '1,000 skills',
    size: { ...USUAL, skills: 1000 },
    rounds: 7,
    goals: { check: 1, convert: 1, build: 0.5, pack: 0.8 },
  },
];

const rows = SIZES.flatMap(({ label, size, rounds, goals }) =>
  Object.keys(JOBS).flatMap((job) => {
    const [ours, peer, node] = timeInterleaved([JOBS[job](size), PEER_JOBS[job](size), ['-e', '0']], rounds);
    const row = (name, theirs, goal) => [
      `\`${job}\`, ${label}`,
      `${Math.round(ours)} ms`,
      `${name}: ${Math.round(theirs)} ms`,
      (ours / theirs).toFixed(2),
      against(ours / theirs, goal),
    ];
    const againstNode = job === 'check' && size === USUAL ? [row('`node -e 0`', node, 1.8)] : [];
    return [row(job === 'build' ? 'plugins' : 'builder', peer, goals[job]), ...againstNode];
  }),
);
printTable(['Job', 'plugport', 'Against', 'Ratio', 'Goal'], rows);
