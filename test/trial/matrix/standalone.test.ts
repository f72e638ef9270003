import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { ADAPTERS } from '../../../adapters/index.js';
import { test as testPlugins } from '../../../src/commands/test.js';
import { startRemoteServer } from '../../../src/trial/probe/remote-server.js';
import { BIN, cli } from '../../support/cli.js';
import { contentsOf, newFolder } from '../../support/folders.js';
import { pluginFolder, remote, stdio } from '../../support/plugins.js';
import { faultyPlugin, processesWith, scriptServer } from './faulty-plugin.js';

// With Node alone on PATH there is no client and no bubblewrap.
const PATH = newFolder();
symlinkSync(process.execPath, join(PATH, 'node'));
const onLinux = test.runIf(process.platform === 'linux');

describe('servers on their own', () => {
  const mark = randomUUID();
  const faulty = faultyPlugin(mark);
  const out = newFolder();
  const SECRET = 'open sesame "42"';
  let run: ReturnType<typeof cli>;
  const alone = (name) => run.json().matrix.plugins[0].servers.find((server) => server.name === name);

  beforeAll(() => {
    const source = pluginFolder({
      settings: {
        inputs: {
          TOKEN: { secret: true, fills: [{ server: 'leaks', env: 'KEY' }] },
          ACCOUNT: { required: true, fills: [{ server: 'unfed', env: 'ACCOUNT' }] },
        },
      },
      servers: {
        ...faulty.servers,
        standard: scriptServer('standard.mjs', {
          args: ['${PLUGIN_DATA}/x', '$HOME'],
          env: { A: '${PLUGIN_ROOT}' },
          cwd: './work',
        }),
        leaks: stdio({ args: ['-e', 'console.error(process.env.KEY, JSON.stringify(process.env.KEY))'] }),
        unfed: stdio({ args: ['-e', 'console.error("Bad ACCOUNT"); process.exit(1)'] }),
        absent: stdio({ command: 'no-such-runtime' }),
        fetched: stdio({ command: 'npx', args: ['-y', 'some-server'] }),
        far: remote(),
      },
      files: {
        ...faulty.files,
        'work/note.txt': '',
        'standard.mjs': `import assert from 'node:assert';
          const { PLUGIN_ROOT, PLUGIN_DATA, A, AMBIENT } = process.env;
          assert.deepEqual([process.cwd(), A, AMBIENT], [PLUGIN_ROOT + '/work', import.meta.dirname, undefined]);
          assert.deepEqual(process.argv.slice(2), [PLUGIN_DATA + '/x', '$HOME']);
          (await import('node:fs')).writeFileSync(process.argv[2], '');
          await import('./good.mjs');`,
      },
    });
    const flags = ['--target', 'codex', '--timeout', '3', '--env', 'TOKEN', '--out', out, '--json'];
    run = cli(['test', source, ...flags], { env: { PATH, TOKEN: SECRET, AMBIENT: 'hidden' } });
  }, 60_000);

  test('a good one lists its tools', () => {
    expect(alone('good')).toMatchObject({
      result: 'ran',
      tools: [{ name: 'greet', description: 'Greets someone by name.' }],
    });
  });

  test('each is started as the standard says, in an empty environment', () => {
    expect(alone('standard').result, alone('standard').detail).toBe('ran');
  });

  test.each([
    ['exits', 'failed', 'It exited with 3. Its stderr:\nno database here'],
    ['hangs', 'failed', 'It did not list its tools within 3 s.'],
    ['garbage', 'failed', 'It printed "Listening on port 80" on stdout'],
    ['absent', 'failed', 'no-such-runtime is not on PATH'],
    ['unfed', 'untested', 'It needs --env ACCOUNT.'],
    ['fetched', 'untested', 'needs --network'],
    ['far', 'untested', 'needs --network'],
  ])('%s is %s, with the cause', (name, result, cause) => {
    expect(alone(name)).toMatchObject({ result, detail: expect.stringContaining(cause) });
  });

  test('a broken one fails the run, with no client installed', () => {
    expect(run.status).toBe(1);
    expect(run.json().plugins[0].targets.codex).toMatchObject({ version: null });
  });

  test('a passed value reaches the server and no report', () => {
    expect(alone('leaks').detail).toContain('${TOKEN} "${TOKEN}"');
    expect(run.stdout + run.stderr + Object.values(contentsOf(out))).not.toContain('sesame');
  });

  test('weak isolation is announced first, and recorded', () => {
    expect(run.stderr).toMatch(/^warning .*\[weak-isolation\]/);
    expect(alone('good').conditions.isolation).toBe('scratch-home');
  });

  onLinux('no process is left, not even a daemon', () => {
    expect(processesWith(mark)).toEqual([]);
  });
});

onLinux('Ctrl-C ends every process and deletes the scratch folder', async () => {
  const [mark, TMPDIR] = [randomUUID(), newFolder()];
  const child = spawn(process.execPath, [BIN, 'test', pluginFolder(faultyPlugin(mark))], {
    env: { PATH, TMPDIR, HOME: newFolder() },
  });
  onTestFinished(() => void child.kill());
  await vi.waitFor(
    () => expect(processesWith(mark).filter((line) => line.includes('setInterval'))).toHaveLength(2),
    15_000,
  );
  child.kill('SIGINT');
  expect((await once(child, 'exit'))[0]).toBe(130);
  await vi.waitFor(() => expect(processesWith(mark)).toEqual([]));
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test('with --network, a remote server is reached with its input', async () => {
  const server = await startRemoteServer();
  onTestFinished(server.close);
  const source = pluginFolder({
    settings: { inputs: { TOKEN: { fills: [{ server: 'api', header: 'Authorization', value: 'Bearer ${TOKEN}' }] } } },
    servers: {
      api: remote({ url: `${server.origin}/http/api` }),
      events: remote({ type: 'sse', url: `${server.origin}/sse/events` }),
      wrong: remote({ url: `${server.origin}/nothing` }),
    },
  });
  vi.stubEnv('PATH', PATH).stubEnv('TOKEN', 'dummy');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { matrix } = await testPlugins(ADAPTERS, { source, targets: ['portable'], network: true, env: ['TOKEN'] });
  expect(matrix.plugins[0].servers).toMatchObject([
    { result: 'ran' },
    { result: 'ran' },
    { result: 'failed', detail: expect.stringContaining('HTTP 405') },
  ]);
  expect(server.headers.get('api').authorization).toBe('Bearer dummy');
});
