// What the wrapper adds to a server's start, and to a call.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { against, median, PATH, PLUGPORT, printTable, runNode, scratch } from './measure.js';
import { portablePlugins, USUAL } from './plugins.js';

const [STARTS, CALLS] = [21, 5000];
const GRANTS = { 'no host': {}, 'a host': { hosts: ['example.com'] }, 'some tools': { tools: ['granted'] } };
const REQUEST = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'granted' } })}\n`;

const source = portablePlugins(USUAL);
writeFileSync(join(source, 'server.js'), 'process.stdin.pipe(process.stdout);\n');

function confinedBy(grant) {
  const state = mkdtempSync(join(scratch, 'state-'));
  const policy = `${state}.yaml`;
  writeFileSync(
    policy,
    JSON.stringify({ formatVersion: 1, allow: { commands: ['*'], hosts: ['*'] }, confine: { timed: grant } }),
  );
  runNode([PLUGPORT, 'install', source, '--target', 'cursor', '--policy', policy, '--yes'], {
    env: { PLUGPORT_HOME: state },
  });
  return ['sh', join(state, 'plugins/timed/targets/cursor/timed/.plugport/confined/server-server-0.sh')];
}

/** The milliseconds to its first answer, and for each of the calls after that. */
async function time([command, ...args], calls) {
  const started = performance.now();
  const child = spawn(command, args, { env: { PATH, HOME: scratch }, stdio: ['pipe', 'pipe', 'inherit'] });
  const times = [];
  for (let since = started; times.length <= calls; since = performance.now()) {
    child.stdin.write(REQUEST);
    await once(child.stdout, 'data');
    times.push(performance.now() - since);
  }
  child.stdin.end();
  await once(child, 'exit');
  return { start: times[0], call: median(times.slice(1)) };
}

const commands = [[process.execPath, join(source, 'server.js')], ...Object.values(GRANTS).map(confinedBy)];
const starts = commands.map(() => []);
for (let round = 0; round < STARTS; round++)
  for (const [index, command] of commands.entries()) starts[index].push((await time(command, 0)).start);
const calls = [];
for (const command of commands) calls.push((await time(command, CALLS)).call);

const rows = Object.entries(GRANTS).map(([label, { hosts }], index) => {
  const [start, call] = [median(starts[index + 1]) - median(starts[0]), calls[index + 1] - calls[0]];
  return [
    label,
    `${Math.round(start)} ms`,
    hosts ? '' : against(start, 150),
    `${Math.max(0, call).toFixed(2)} ms`,
    against(call, 1),
  ];
});
printTable(['Grant', 'Added to a start', 'Goal', 'Added to a call', 'Goal'], rows);
