#!/usr/bin/env node
// Starts a script in dist/cli. Compiling one takes longer than most commands do, so its bytecode is kept beside it.
const { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { Script } = require('node:vm');

const words = process.argv.slice(2);
const command = /^[a-z]+$/.test(words[0] ?? '') && !words.includes('--help') ? words[0] : 'help';
const scripts = process.env.PLUGPORT_DEBUG ? ['all'] : [command, 'all'];
const filename = scripts.map((name) => join(__dirname, '..', 'dist', 'cli', `${name}.cjs`)).find(existsSync);
if (!filename) {
  console.error('plugport is not built. Run `npm ci` in its folder.');
  process.exit(2);
}

// The build writes ASCII alone, and its hash on the first line.
const source = readFileSync(filename, 'latin1');
const key = [command, source.slice(3, source.indexOf('\n')), process.version, process.arch].join('-');
const cacheFile = join(dirname(filename), 'bytecode', key);

/** The cache only saves time: it may be missing, and the package may be read-only. */
function ifPossible(action) {
  try {
    return action();
  } catch {}
}

const cachedData = ifPossible(() => readFileSync(cacheFile));
const script = new Script(source, { filename, cachedData });
if (!cachedData || script.cachedDataRejected) {
  process.once('beforeExit', () =>
    ifPossible(() => {
      if (process.exitCode === 2) return;
      mkdirSync(dirname(cacheFile), { recursive: true });
      writeFileSync(`${cacheFile}.${process.pid}`, script.createCachedData());
      renameSync(`${cacheFile}.${process.pid}`, cacheFile);
    }),
  );
}
script.runInThisContext()(require, filename);
