import { JOBS } from './jobs.js';
import { against, printTable, timeInterleaved } from './measure.js';
import { USUAL } from './plugins.js';

const SMALLER = { skills: 300, servers: 100, plugins: 20 };

const rows = Object.entries(SMALLER).flatMap(([kind, count]) =>
  Object.entries(JOBS).map(([job, command]) => {
    const counts = [count, count * 10];
    const [small, large] = timeInterleaved(
      counts.map((each) => command({ ...USUAL, [kind]: each })),
      3,
    );
    return [
      `\`${job}\`, ${counts.map((each) => each.toLocaleString('en')).join(' and ')} ${kind}`,
      `${Math.round(small)} ms`,
      `${Math.round(large)} ms`,
      (large / small).toFixed(1),
      against(large / small, 12),
    ];
  }),
);
printTable(['Job', 'Smaller', 'Ten times that', 'Ratio', 'Goal'], rows);
