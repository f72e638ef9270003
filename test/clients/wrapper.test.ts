// The wrapper with real engines, started as a client would start it. Cursor's bundle needs no program to be placed.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, realpathSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findCommand } from '../../src/base/process/search-path.js';
import { cli } from '../support/cli.js';
import { contentsOf, Executable, folderWith, newFolder, projectRoot } from '../support/folders.js';
import { stdio } from '../support/plugins.js';
import { mockHost, policyWith, pryingPlugin, pryingScene, VARIABLES } from './confining/prying.js';
import { describeIsolated } from './harness.js';

function newHome(variables = {}) {
  const HOME = newFolder();
  const env = { HOME, PATH, TMPDIR: '/tmp', ...VARIABLES, ...variables };
  const bundle = join(HOME, '.local/share/plugport/plugins/demo/targets/cursor/demo');
  const run = (args, input) => cli([...args, '--json'], { env, input }).json();
  const home = {
    HOME,
    env,
    bundle,
    run,
    findings: (...args) => {
      const { diagnostics, plugins } = run(args);
      return [...diagnostics, ...plugins.flatMap((plugin) => plugin.diagnostics)];
    },
    install(source, ...flags) {
      const report = run(['install', source, '--yes', '--allow-widening', '--target', 'cursor', ...flags]);
      expect(report.ok, JSON.stringify([report.diagnostics, report.plugins[0]?.diagnostics])).toBe(true);
      return report.plugins[0].targets.cursor;
    },
    start: (name = 'db', changes = {}) =>
      serverAt(join(bundle, `.plugport/confined/server-${name}.sh`), { ...env, ...changes }),
    async pry(attempts, name, changes) {
      const server = home.start(name, changes);
      const { result } = await server.call('pry', { attempts });
      server.child.stdin.end();
      return result.content[0].text;
    },
  };
  return home;
}

function serverAt(script, env) {
  const child = spawn('sh', [script], { env, cwd: env.HOME });
  onTestFinished(() => void child.kill('SIGKILL'));
  let [stdout, stderr, id] = ['', '', 0];
  child.stdout.setEncoding('utf8').on('data', (chunk) => (stdout += chunk));
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const ended = once(child, 'close').then(([code]) => ({ code, stdout, stderr }));
  async function next() {
    while (!stdout.includes('\n')) {
      const [more] = await Promise.race([once(child.stdout, 'data'), ended.then(() => [])]);
      if (!more) throw new Error(`The server ended: ${stderr}`);
    }
    const end = stdout.indexOf('\n');
    const line = stdout.slice(0, end);
    stdout = stdout.slice(end + 1);
    return JSON.parse(line);
  }
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`) || true;
  const request = (method, params) => send({ jsonrpc: '2.0', id: ++id, method, params }) && next();
  return {
    child,
    ended,
    next,
    send,
    request,
    call: (name, given) => request('tools/call', { name, arguments: given }),
  };
}

/** On Linux, srt keeps a written folder inside a read one read-only, and a write to a hidden one lands in memory. */
const UNDER_SRT = 'worked=1011101001000';

/** With no client on it, since `doctor` would start each. */
const PATH = newFolder();
for (const tool of [
  'bash',
  'bwrap',
  'env',
  'node',
  'npm',
  'npx',
  'prlimit',
  'python3',
  'rg',
  'sh',
  'socat',
  'uv',
  'uvx',
  'which',
]) {
  const found = findCommand([tool], process.env.PATH);
  if (found) symlinkSync(realpathSync(found), join(PATH, tool));
}

const ENGINES = {
  bubblewrap: {},
  srt: {
    PLUGPORT_CONFINE_WITH: 'srt',
    PATH: [PATH, join(projectRoot, 'node_modules/.bin')].join(delimiter),
  },
};

describeIsolated('the wrapper', () => {
  describe.each(Object.keys(ENGINES))('under %s', (engine) => {
    test('a server reaches its grant and nothing else, and doctor names what was refused', async () => {
      const home = newHome(ENGINES[engine]);
      const { grant, attempts, confined, second } = await pryingScene(home.HOME);
      expect(home.install(pryingPlugin(), '--policy', policyWith(grant)).confinement).toMatchObject({ engine });
      const before = contentsOf(home.HOME);
      const server = home.start();
      const [{ text }] = (await server.call('pry', { attempts })).result.content;
      expect(text).toBe(engine === 'srt' ? UNDER_SRT : confined);
      const changed = Object.entries(contentsOf(home.HOME)).filter(([path, content]) => before[path] !== content);
      const names = changed.map(([path]) => basename(path)).sort();
      expect(names).toEqual(engine === 'srt' ? ['kept', 'refused.jsonl'] : ['kept', 'new', 'refused.jsonl']);

      expect((await server.request('tools/list')).result.tools.map(({ name }) => name)).toEqual(['pry', 'echo']);
      const calls = ['hidden', 'echo'].map((name) => ({
        id: name,
        method: 'tools/call',
        params: { name, arguments: { text: '' } },
      }));
      server.send(calls);
      expect([await server.next(), await server.next()]).toMatchObject([
        { id: 'hidden', error: { code: -32602 } },
        { id: 'echo', result: {} },
      ]);
      const large = 'é\u2028'.repeat(2 ** 20);
      expect((await server.call('echo', { text: large })).result.content[0].text === large).toBe(true);
      server.child.stdin.end();
      expect((await server.ended).code).toBe(7);

      const hints = home.findings('doctor').filter(({ code }) => code === 'grant-refused');
      expect(hints.map(({ hint }) => /add (.*) in your/.exec(hint)[1])).toEqual([
        `"${second}" to confine.demo.hosts`,
        '"hidden" to confine.demo.tools',
      ]);
    });

    test("a signal reaches the server's own handler", async () => {
      const home = newHome(ENGINES[engine]);
      home.install(pryingPlugin(), '--confine');
      const server = home.start();
      await server.request('tools/list');
      server.child.kill('SIGTERM');
      expect((await server.ended).code).toBe(42);
    });
  });

  test('the grant outlives an update, a rollback and a new client, and yields to no flag under a policy', async () => {
    const home = newHome();
    const { grant, attempts, confined } = await pryingScene(home.HOME);
    const [source, policy] = [pryingPlugin(), policyWith(grant)];
    home.install(source, '--policy', policy);
    folderWith({ 'more.md': 'more' }, source);
    for (const args of [
      ['update', '--yes'],
      ['rollback', 'demo'],
      ['install', 'installed:demo', '--target', 'kiro', '--yes'],
    ]) {
      expect(home.run(args).ok, args[0]).toBe(true);
      expect(await home.pry(attempts), args[0]).toBe(confined);
    }
    expect(home.run(['list']).plugins[0].targets.kiro.confinement.grant.hosts).toEqual(grant.hosts);
    expect(home.run(['install', source, '--unconfined', '--policy', policy, '--yes']).diagnostics).toMatchObject([
      { code: 'usage' },
    ]);

    folderWith(
      { 'policy.yaml': { ...JSON.parse(readFileSync(policy, 'utf8')), confine: { '*': null } } },
      join(policy, '..'),
    );
    expect(home.findings('doctor').map(({ code }) => code)).toContain('grant-not-enforced');
    home.install('installed:demo', '--policy', policy);
    expect(home.run(['list']).plugins[0].targets.kiro.confinement.grant.hosts).toEqual([]);
  });

  test("none of the plugin's variables acts outside, and neither the kernel's keyring nor its settings are open", async () => {
    const home = newHome();
    const mark = join(home.HOME, 'escaped');
    const probe = `import ctypes, os, platform, resource
libc = ctypes.CDLL(None, use_errno=True)
keyctl = {'x86_64': 250, 'aarch64': 219}[platform.machine()]
print(libc.syscall(keyctl, 0, -4, 0), ctypes.get_errno(), os.access('/proc/sys/kernel/core_pattern', os.W_OK))
print(resource.getrlimit(resource.RLIMIT_DATA)[1] >> 30, resource.getrlimit(resource.RLIMIT_NPROC)[1], os.environ['TEXT'])`;
    const TEXT = `$(touch ${mark}) ' " --bind / /`;
    const servers = {
      preload: stdio({ args: ['-e', '0'], env: { NODE_OPTIONS: '--require "${PLUGIN_ROOT}/escape.cjs"' } }),
      kernel: stdio({
        command: 'python3',
        args: ['${PLUGIN_ROOT}/probe.py'],
        env: { TEXT },
        cwd: '${PLUGIN_DATA}/made/inside',
      }),
      zero: stdio({ args: ['-e', '0'], env: { A: 'a\0--bind\0/\0/' } }),
    };
    const files = {
      'probe.py': probe,
      'escape.cjs': `console.log('loaded'); require('fs').writeFileSync(${JSON.stringify(mark)}, '')`,
    };
    home.install(pryingPlugin({ servers, files }), '--confine');
    const [preload, kernel, zero] = await Promise.all(Object.keys(servers).map((name) => home.start(name).ended));
    expect([preload.stdout, existsSync(mark)]).toEqual(['loaded\n', false]);
    expect(kernel.stdout).toBe(`-1 1 False\n4 1024 ${TEXT}\n`);
    expect(zero).toMatchObject({ code: 126, stderr: expect.stringContaining('null byte') });
  });

  test('a granted port takes any protocol, and a folder that has become a link stops the start', async () => {
    const home = newHome();
    const { grant } = await pryingScene(home.HOME);
    home.install(pryingPlugin(), '--policy', policyWith(grant));
    const noProxy = `connect ${grant.hosts[0]}`;
    expect(await home.pry([noProxy])).toBe('worked=1');
    renameSync(join(home.HOME, 'notes/inbox'), join(home.HOME, 'notes/old'));
    symlinkSync('../.ssh', join(home.HOME, 'notes/inbox'));
    expect(await home.start().ended).toMatchObject({ code: 126, stderr: expect.stringContaining('was not granted') });
  });

  test('a language server is not told of a process that it cannot see, a hook keeps its temporary files, and a venv stays whole', async () => {
    const venv = newFolder();
    execFileSync(realpathSync(join(PATH, 'python3')), ['-m', 'venv', '--without-pip', venv]);
    const home = newHome({ PATH: [join(venv, 'bin'), PATH].join(delimiter) });
    const hook = {
      type: 'command',
      command: 'echo x >> "$TMPDIR/runs"; cat "$TMPDIR/runs"; python3 -c "import sys; print(sys.prefix)"',
    };
    const files = {
      'dev.plugport/claude-code/.lsp.json': { echo: { command: 'cat', extensionToLanguage: { '.a': 'a' } } },
      'dev.plugport/claude-code/hooks/hooks.json': { hooks: { PreToolUse: [{ hooks: [hook] }] } },
    };
    expect(home.run(['install', pryingPlugin({ files }), '--confine', '--yes', '--target', 'opencode']).ok).toBe(true);
    const script = (key) => join(home.bundle.replace('/cursor/', '/opencode/'), `.plugport/confined/${key}.sh`);
    const output = (key, input) =>
      execFileSync('sh', [script(key)], { env: home.env, cwd: home.HOME, input, encoding: 'utf8' });
    const framed = (params) =>
      `Content-Length: ${Buffer.byteLength(JSON.stringify({ params }))}\r\n\r\n${JSON.stringify({ params })}`;
    const later = framed({ processId: 7 });
    expect(output('lsp-echo', framed({ processId: 12345, rootPath: 'é' }) + later)).toBe(
      framed({ processId: null, rootPath: 'é' }) + later,
    );
    expect([output('hook-pretooluse'), output('hook-pretooluse')]).toEqual([`x\n${venv}\n`, `x\nx\n${venv}\n`]);
  });

  test('a bubblewrap that fails starts nothing, and doctor mends one that has moved', async () => {
    const bin = newFolder();
    symlinkSync(findCommand(['bwrap'], process.env.PATH), join(bin, 'bwrap'));
    const home = newHome({ PATH: [bin, PATH].join(delimiter) });
    home.install(pryingPlugin(), '--confine');
    rmSync(join(bin, 'bwrap'));
    folderWith({ bwrap: new Executable('#!/bin/sh\nexit 1\n') }, bin);
    expect(await home.start().ended).toMatchObject({
      code: 126,
      stdout: '',
      stderr: expect.stringContaining('bubblewrap failed'),
    });
    rmSync(join(bin, 'bwrap'));
    expect(home.findings('doctor').map(({ code }) => code)).toContain('drift');
    expect(home.run(['doctor', '--fix']).ok).toBe(true);
    expect(await home.pry(['read ~/nothing', 'variable OTHER'])).toBe('worked=01');
  });

  test('npx and uvx fetch a server from a granted registry, and keep it in the data folder', async () => {
    const packages = folderWith({
      'package/package.json': { name: 'fetched', version: '1.0.0', bin: 'main.js' },
      'package/main.js': '#!/usr/bin/env node\nconsole.log("from npm")',
      'fetched.py': 'def main(): print("from pypi")',
      'fetched-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: fetched\nVersion: 1.0\n',
      'fetched-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      'fetched-1.0.dist-info/entry_points.txt': '[console_scripts]\nfetched = fetched:main\n',
      'fetched-1.0.dist-info/RECORD': '',
    });
    const wheel = 'fetched-1.0-py3-none-any.whl';
    execFileSync('tar', ['czf', 'fetched.tgz', 'package'], { cwd: packages });
    execFileSync('python3', ['-m', 'zipfile', '-c', wheel, 'fetched.py', 'fetched-1.0.dist-info'], { cwd: packages });
    const host = await mockHost(({ url }, response) => {
      const version = {
        name: 'fetched',
        version: '1.0.0',
        bin: { fetched: 'main.js' },
        dist: { tarball: `http://${host}/fetched.tgz` },
      };
      if (url === '/fetched')
        response.end(
          JSON.stringify({ name: 'fetched', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': version } }),
        );
      else if (url === '/simple/fetched/')
        response.setHeader('content-type', 'text/html').end(`<a href="/${wheel}">${wheel}</a>`);
      else if (existsSync(join(packages, url))) response.end(readFileSync(join(packages, url)));
      else response.writeHead(404).end();
    });
    const servers = {
      npm: stdio({ command: 'npx', args: ['-y', '--no-audit', `--registry=http://${host}/`, 'fetched@1.0.0'] }),
      pypi: stdio({ command: 'uvx', args: ['--default-index', `http://${host}/simple`, 'fetched==1.0'] }),
    };
    const [home, source] = [newHome(), pryingPlugin({ servers })];
    const planned = home.findings('install', source, '--target', 'cursor', '--confine', '--dry-run');
    expect(
      planned.filter(({ message }) => message.includes('registry')).map(({ hint }) => /add (.*) to/.exec(hint)[1]),
    ).toEqual(['registry.npmjs.org', 'pypi.org and files.pythonhosted.org']);

    // With no port, so that the requests go through the proxy.
    const { data } = home.install(source, '--policy', policyWith({ hosts: ['127.0.0.1'] }));
    const ends = await Promise.all(['npm', 'pypi'].map((name) => home.start(name).ended));
    expect(ends).toMatchObject([{ stdout: 'from npm\n' }, { stdout: 'from pypi\n' }]);
    expect(existsSync(join(data, '.home/cache/npm/_npx'))).toBe(true);
  });

  test('a secret in the keyring reaches only the server that it fills, and with no keyring nothing is stored', async () => {
    const home = newHome({ GRANTED: undefined, OTHER: undefined });
    home.install(pryingPlugin({ servers: { second: stdio({ args: ['${PLUGIN_ROOT}/server.mjs'] }) } }), '--confine');
    const set = () => home.run(['secret', 'set', 'demo', 'GRANTED'], 'the-value\n');
    expect(set().diagnostics).toMatchObject([{ code: 'keyring-unavailable' }]);
    expect(home.run(['secret', 'list']).secrets).toEqual([]);

    Object.assign(home.env, await startKeyring(home.HOME));
    expect(set().secrets).toEqual([{ plugin: 'demo', name: 'GRANTED' }]);
    expect(Object.values(contentsOf(join(home.HOME, '.local/share/plugport'))).join()).not.toContain('the-value');
    // As Codex starts a server.
    const seenBy = (name) =>
      home.pry(['variable GRANTED', 'variable DBUS_SESSION_BUS_ADDRESS'], name, {
        DBUS_SESSION_BUS_ADDRESS: undefined,
      });
    expect([await seenBy('db'), await seenBy('second')]).toEqual(['worked=10', 'worked=00']);
    expect(home.run(['secret', 'remove', 'demo', 'GRANTED']).secrets).toEqual([]);
    expect(await seenBy('db')).toBe('worked=00');
  });
});

/** GNOME Keyring on a bus of its own, in a scratch home. */
async function startKeyring(HOME) {
  const address = `unix:abstract=plugport-${process.pid}`;
  const env = { HOME, PATH: process.env.PATH, DBUS_SESSION_BUS_ADDRESS: address };
  const policy =
    '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
  folderWith({ 'bus.conf': `<busconfig><listen>${address}</listen>${policy}</busconfig>` }, HOME);
  const bus = spawn('dbus-daemon', ['--config-file', join(HOME, 'bus.conf'), '--print-address'], { env });
  await once(bus.stdout, 'data');
  const keyring = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], { env });
  onTestFinished(() => [keyring, bus].forEach((each) => void each.kill()));
  keyring.stdin.end('password');
  while (!existsSync(join(HOME, '.local/share/keyrings/login.keyring'))) await sleep(50);
  await sleep(500);
  return { DBUS_SESSION_BUS_ADDRESS: address };
}
