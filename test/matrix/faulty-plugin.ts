import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { stdio } from '../support/plugins.js';

export const GOOD_SERVER = readFileSync(new URL('../../src/init/server.mjs', import.meta.url), 'utf8');

const STAY = 'setInterval(() => {}, 1000);';

/** A server that runs one of the plugin's scripts. */
export const scriptServer = (script, fields = {}) =>
  stdio({ ...fields, args: [`\${PLUGIN_ROOT}/${script}`, ...(fields.args ?? [])] });

/** One good server beside three broken ones. Every process that they start has `mark` among its arguments. */
export function faultyPlugin(mark) {
  const scripts = {
    good: GOOD_SERVER,
    exits: "console.error('no database here'); process.exit(3);",
    hangs: `import { spawn } from 'node:child_process';
      process.on('SIGTERM', () => {});
      spawn(process.execPath, ['-e', ${JSON.stringify(STAY)}, process.argv[2]], { detached: true, stdio: 'ignore' });
      ${STAY}`,
    garbage: `console.log('Listening on port 80'); ${STAY}`,
  };
  const names = Object.keys(scripts);
  return {
    servers: Object.fromEntries(names.map((name) => [name, scriptServer(`${name}.mjs`, { args: [mark] })])),
    files: Object.fromEntries(names.map((name) => [`${name}.mjs`, scripts[name]])),
  };
}

export function processesWith(mark) {
  const listing = execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' });
  return listing.split('\n').filter((line) => line.includes(mark));
}
