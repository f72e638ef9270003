import { readdirSync, readFileSync } from 'node:fs';
import { stdio } from '../../support/plugins.js';

export const GOOD_SERVER = readFileSync(new URL('../../../src/commands/init/server.mjs', import.meta.url), 'utf8');

const STAY = 'setInterval(() => {}, 1000);';

/** A server that runs one of the plugin's scripts. */
export const scriptServer = (script, fields = {}) =>
  stdio({ ...fields, args: [`\${PLUGIN_ROOT}/${script}`, ...(fields.args ?? [])] });

/** One good server beside three broken ones. Every process that they start has `mark` among its arguments. */
export function faultyPlugin(mark) {
  const leaveDaemon = `import { spawn } from 'node:child_process';
    spawn(process.execPath, ['-e', '${STAY}', process.argv[2]], { detached: true, stdio: 'ignore' });`;
  const scripts = {
    good: GOOD_SERVER,
    exits: `${leaveDaemon} console.error('no database here'); process.exit(3);`,
    hangs: `${leaveDaemon} process.on('SIGTERM', () => {}); ${STAY}`,
    garbage: `console.log('Listening on port 80'); ${STAY}`,
  };
  const names = Object.keys(scripts);
  return {
    servers: Object.fromEntries(names.map((name) => [name, scriptServer(`${name}.mjs`, { args: [mark] })])),
    files: Object.fromEntries(names.map((name) => [`${name}.mjs`, scripts[name]])),
  };
}

/** The command lines that hold `mark`. Linux only. */
export function processesWith(mark) {
  const commandLine = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
    } catch {
      return '';
    }
  };
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map(commandLine)
    .filter((line) => line.includes(mark));
}
