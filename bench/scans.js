// Each scanned field at its size limit, filled with the repeated texts that its scans take longest over.
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { against, PLUGPORT, printTable, runNode } from './measure.js';
import { write } from './plugins.js';
import { FIELDS, filled } from './scanned-fields.js';

const GOAL_MS = 2000;
const converted = (source) => `${source}-portable`;
const isProject = (source) => existsSync(join(source, '.claude'));

/** In this order: `check` stops at a client's own format, so it gets what `convert` wrote. */
const COMMANDS = {
  convert: (source) => [source, '--out', converted(source), ...(isProject(source) ? ['--from', 'project'] : [])],
  check: (source) => [existsSync(converted(source)) ? converted(source) : source],
  inspect: (source) => [source],
  build: (source) => [source, '--target', 'all'],
  pack: (source) => [source, '--target', 'portable'],
};

/** A text that is refused for its size would time nothing. */
const UNTIMED =
  /internal-error|is (?:larger|longer) than [\d,]+ (?!MB or)|more than [\d,]+ (?:characters|of the marks)/;

function time(command, source) {
  if (command === 'convert') rmSync(converted(source), { recursive: true, force: true });
  const { ms, output } = runNode([PLUGPORT, command, ...COMMANDS[command](source)], { statuses: [0, 1, 2] });
  const [untimed] = UNTIMED.exec(output.join('')) ?? [];
  return { ms, untimed };
}

function timesOf(name, field, unit) {
  const source = write(Object.entries(field.plugin(filled(field, unit))));
  if (existsSync(join(source, 'bin/tool'))) chmodSync(join(source, 'bin/tool'), 0o755);
  const times = Object.keys(COMMANDS).map((command) => {
    const { ms, untimed } = time(command, source);
    if (untimed) {
      console.error(`${name}, ${JSON.stringify(unit)}: ${command} says "${untimed}".`);
      process.exitCode = 1;
    }
    // A second try tells a slow scan from a busy machine.
    return { command, unit, ms: ms > GOAL_MS ? Math.min(ms, time(command, source).ms) : ms };
  });
  rmSync(dirname(source), { recursive: true });
  return times;
}

const only = new RegExp(process.env.BENCH_FIELDS ?? '');
const rows = Object.entries(FIELDS).flatMap(([name, field]) => {
  if (!only.test(name)) return [];
  const [{ command, unit, ms }] = field.units.flatMap((each) => timesOf(name, field, each)).sort((a, b) => b.ms - a.ms);
  if (ms > GOAL_MS) process.exitCode = 1;
  const shown = `\`\` ${JSON.stringify(unit.slice(0, 30)).replaceAll('|', '\\|')} \`\``;
  return [
    [name, field.limit.toLocaleString('en'), shown, `\`${command}\``, `${Math.round(ms)} ms`, against(ms, GOAL_MS)],
  ];
});
printTable(['Field', 'Size', 'Slowest text', 'Command', 'Time', 'Goal'], rows);
