import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../../adapters/index.js';
import { memoryPlugin } from '../../../src/trial/matrix/memory-plugin.js';
import { excuseFor } from '../../../src/trial/matrix/run/excuse.js';
import { cli } from '../../support/cli.js';
import { contentsOf, newFolder } from '../../support/folders.js';
import { pluginFolder, stdio } from '../../support/plugins.js';
import { GOOD_SERVER, scriptServer } from './faulty-plugin.js';

describe('a server on its own', () => {
  const SERVE = 'await import("./good.mjs");';
  const quitAfterListing = (code) =>
    `const { log } = console;
    console.log = (line) => { log(line); if (line.includes('inputSchema')) setTimeout(process.exit, 100, ${code}); };
    ${SERVE}`;
  const KEYED = {
    'missing-module': ['import "no-such-module"; process.env.KEY;', 'failed', 'ERR_MODULE_NOT_FOUND'],
    'bad-syntax': ['const key = process.env.KEY +;', 'failed', 'SyntaxError'],
    'crash-behind-check': ['if (!process.env.KEY) process.exit(1); await import("./gone.mjs");', 'failed', 'gone.mjs'],
    'same-crash': ['throw new Error("no database in process " + process.pid);', 'failed', 'no database'],
    'named-in-crash': ['const settings = {}; settings.env.KEY;', 'failed', 'TypeError'],
    'named-in-code': [
      'function authenticate() { throw new Error("no database", { KEY: 1 }); } authenticate();',
      'failed',
      'no database',
    ],
    'thrown-refusal': ['throw new TypeError("KEY must start with sk-");', 'untested', 'needs --env TOKEN'],
    'any-value': [`if (!process.env.KEY) process.exit(1); ${SERVE}`, 'ran', 'dummy value for TOKEN'],
    'no-value': [SERVE, 'ran', /greet\.$/],
    'real-value': ['console.error("KEY must start with sk-"); process.exit(1);', 'untested', 'needs --env TOKEN'],
    'json-value': ['JSON.parse(process.env.KEY);', 'untested', 'needs --env TOKEN'],
  };
  const PLAIN = {
    'exits-at-once': ['', 'failed', 'exited with 0'],
    'lists-and-dies': [quitAfterListing(1), 'failed', 'listed its tools, and then exited with 1'],
    'lists-and-leaves': [quitAfterListing(0), 'failed', 'listed its tools, and then exited with 0'],
    snoops: [
      `const fs = await import('node:fs');
      for (const name of fs.readdirSync('.').filter((each) => /env|\\.txt/.test(each))) console.error(fs.readFileSync(name, 'utf8'));`,
      'failed',
      'a file that ships',
    ],
  };
  const cases = Object.entries({ ...KEYED, ...PLAIN });
  const out = newFolder();
  let run: ReturnType<typeof cli>;

  beforeAll(() => {
    const PATH = newFolder();
    symlinkSync(process.execPath, join(PATH, 'node'));
    const fills = Object.keys(KEYED).map((server) => ({ server, env: 'KEY' }));
    const source = pluginFolder({
      settings: { inputs: { TOKEN: { required: true, fills } } },
      servers: Object.fromEntries(cases.map(([name]) => [name, scriptServer(`${name}.mjs`)])),
      files: {
        ...Object.fromEntries(cases.map(([name, [code]]) => [`${name}.mjs`, code])),
        'good.mjs': GOOD_SERVER,
        'public.txt': 'a file that ships',
        '.gitignore': 'private.txt',
        'private.txt': 'canary',
        '.env': 'A=canary',
      },
    });
    run = cli(['test', source, '--target', 'portable', '--out', out, '--json'], { env: { PATH } });
  }, 60_000);

  test.each(cases)('%s', (name, [, result, cause]) => {
    const found = run.json().matrix.plugins[0].servers.find((server) => server.name === name);
    expect(found).toMatchObject({ result, detail: expect.stringMatching(cause) });
  });

  test('no file that does not ship is quoted', () => {
    expect(run.stdout + run.stderr + Object.values(contentsOf(out))).not.toContain('canary');
  });
});

test.each([
  ['uv run server.py', '  File "server.py", line 1\n    def (\nSyntaxError: invalid syntax', false],
  ['uv run server.py', 'Traceback (most recent call last):\nRuntimeError: no database', false],
  ['uv run server.py', 'hint: Packages were unavailable because the network was disabled.', true],
  ['npx -y some-server', 'npm error code ENOTCACHED', true],
  ['npx tsx ${PLUGIN_ROOT}/server.ts', 'npm error code ENOTCACHED', true],
  ['npx tsx ${PLUGIN_ROOT}/server.ts', 'TypeError: undefined is not a function', false],
  ['docker run some-image', 'permission denied', true],
  ['node ${PLUGIN_ROOT}/server.js', 'getaddrinfo EAI_AGAIN example.com', true],
])('offline, `%s` that says %j is excused: %s', (commandLine, stderr, isExcused) => {
  const [command, ...args] = commandLine.split(' ');
  const { plugin, files } = memoryPlugin(ADAPTERS, 'demo', { main: stdio({ command, args }) }, {});
  const trial = { fault: 'exited with 1', stderr };
  const excuse = excuseFor({ server: plugin.servers[0], files, network: false, unset: [], trial });
  expect(excuse).toEqual(isExcused ? expect.stringContaining('--network') : undefined);
});
