import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { commandLine, dataFolder } from '../../runtime/platform.mjs';
import { launcherFor } from '../../src/emit/servers/windows.js';
import { pack } from '../../src/index.js';
import { RELEASE_MANIFEST } from '../../src/pack/release-manifest.js';
import { Executable, jsonIn, newFolder } from '../support/folders.js';
import { built } from '../support/library.js';
import { entryOf, pluginFolder, stdio } from '../support/plugins.js';

const python = { servers: { s: stdio({ command: 'python', args: ['${PLUGIN_ROOT}/s.py'] }) }, files: { 's.py': '' } };
const npx = { servers: { s: stdio({ command: 'npx', args: ['-y', 'some-server@1.0.0'] }) } };
const script = (text, more) => ({
  servers: { s: stdio({ command: './run' }) },
  files: { run: new Executable(text), ...more },
});

describe('the launcher on Windows', () => {
  const env = { PATH: '.;;"C:\\Program Files\\nodejs";C:\\Python', SystemRoot: 'C:\\Windows' };
  const node = 'C:\\Program Files\\nodejs\\node.exe';
  const disk = [node, 'C:\\Program Files\\nodejs\\npx', 'C:\\Program Files\\nodejs\\npx.cmd', 'C:\\Python\\python.exe'];
  const planted = ['node.exe', 'uv.exe', 'D:\\p\\run', 'D:\\p\\run.exe'];
  const start = (launch, platform = 'win32') =>
    commandLine(platform, { args: [], ...launch }, env, (file) => [...disk, ...planted].includes(file));

  test('starts a script by the program of its #! line, which other platforms do by themselves', () => {
    const launch = { command: 'D:\\p/server.js', args: ['a b'], interpreter: ['node', '--no-warnings'] };
    expect(start(launch)).toEqual([node, ['--no-warnings', 'D:\\p/server.js', 'a b'], {}]);
    expect(start(launch, 'linux')).toEqual(['D:\\p/server.js', ['a b'], {}]);
  });

  test('starts a batch file through cmd.exe, with its arguments as text', () => {
    expect(start({ command: 'npx', args: ['a&b'] })).toEqual([
      'C:\\Windows\\System32\\cmd.exe',
      ['/d', '/s', '/c', '"C:\\Program^ Files\\nodejs\\npx.cmd ^^^"a^^^&b^^^""'],
      { windowsVerbatimArguments: true },
    ]);
    expect(() => start({ command: 'npx', args: ['a\nb'] })).toThrow(/line break/);
  });

  test.each([
    ['python3', 'C:\\Python\\python.exe'],
    ['D:\\p/run', 'D:\\p\\run.exe'],
    ['node', node],
  ])('finds %s as %s', (command, file) => expect(start({ command })[0]).toBe(file));

  test('takes no program from the working folder', () => {
    expect(() => start({ command: 'uv' })).toThrow('uv was not found');
  });
});

test.each([
  ['win32', { LOCALAPPDATA: 'C:\\Local' }, 'C:\\Local\\a\\b'],
  ['win32', { PLUGIN_DATA: 'E:\\given' }, 'E:\\given'],
  ['win32', { PLUGIN_DATA: '${PLUGIN_DATA}' }, '\\home\\AppData\\Local\\a\\b'],
  ['darwin', {}, '/home/Library/Application Support/a/b'],
  ['linux', { XDG_DATA_HOME: '/data' }, '/data/a/b'],
])('the data folder on %s with %j is %s', (platform, env, folder) => {
  expect(dataFolder(platform, { fromClient: true, path: 'a/b' }, env, '/home')).toBe(folder);
});

test('only Windows overrules the choice of a launcher', () => {
  expect(['win32', 'linux', undefined].map((platform) => launcherFor(platform, 'auto'))).toEqual([
    'node',
    'auto',
    'auto',
  ]);
});

describe('with Node launchers', () => {
  const launched = async (target, plugin) => {
    const bundle = await built(target, plugin, { launcher: 'node' });
    const sidecar = `.plugport/${target}/servers.json`;
    return bundle.paths.includes(sidecar) ? bundle.json(sidecar).servers.s : undefined;
  };

  test.each(['claude-code', 'codex', 'copilot-cli', 'cursor', 'gemini-cli', 'kiro', 'openclaw', 'qwen-code', 'vscode'])(
    '%s starts npx through one',
    async (target) => expect(await launched(target, npx)).toMatchObject({ command: ['npx'] }),
  );

  test.each(['portable', 'nanoclaw'])('%s needs none for npx', async (target) => {
    expect(await launched(target, npx)).toBeUndefined();
  });

  test.each([
    ['#!/usr/bin/env node\n', ['node']],
    ['#!/usr/bin/env -S uv run --script\n', ['uv', 'run', '--script']],
    ['#! /usr/bin/python3 -u\r\n', ['python3', '-u']],
  ])('the script %j is started by %j', async (text, interpreter) => {
    expect(await launched('codex', script(text))).toMatchObject({ interpreter });
  });

  test("OpenCode's module starts it, and it starts the script", async () => {
    const plugin = script('#!/usr/bin/env node\nconsole.log(process.env.PLUGIN_DATA);\n');
    const { folder } = await built('opencode', plugin, { launcher: 'node' });
    const module = JSON.stringify(pathToFileURL(join(folder, 'index.js')));
    const read = `const settings = {}; await (await (await import(${module})).default.server()).config(settings);
      console.log(JSON.stringify(settings.mcp['demo-s']));`;
    const options = { env: { PATH: process.env.PATH, HOME: newFolder() }, encoding: 'utf8' };
    const { command, environment } = JSON.parse(spawnSync('node', ['--input-type=module', '-e', read], options).stdout);
    expect(command).toEqual(['node', join(folder, '.plugport/opencode/launch.mjs'), 's']);
    const env = { ...options.env, ...environment };
    expect(spawnSync('node', command.slice(1), { ...options, env }).stdout.trim()).toBe(environment.PLUGIN_DATA);
  });
});

test('a marketplace says what may not start on Windows, and --strict accepts that', async () => {
  const { diagnostics, ok } = await built('claude-code', python, { strict: true });
  expect([ok, diagnostics]).toMatchObject([
    true,
    [{ code: 'not-for-windows', message: expect.stringMatching(/sh script/) }],
  ]);
});

describe('a release', () => {
  const packed = async (plugin, options) => {
    const out = join(newFolder(), 'out');
    const targets = ['claude-code', 'gemini-cli'];
    const { plugins } = await pack({ source: pluginFolder(plugin), out, targets, ...options });
    const notes = plugins[0].diagnostics.filter(({ code }) => code.includes('windows'));
    return { ...plugins[0], notes, out };
  };

  test('for Windows has no sh launcher, and its recipe says so', async () => {
    const { targets, notes, out } = await packed(
      { ...python, settings: { launcher: 'auto' } },
      { platform: 'win32-x64' },
    );
    for (const target of Object.values(targets)) expect(entryOf(target, 'server', 's').reason).toMatch(/Node launcher/);
    expect(notes).toEqual([]);
    expect(jsonIn(out, RELEASE_MANIFEST).recipe.launcher).toBe('node');
  });

  test.each([
    ['#!/bin/sh\n', /comes without sh/],
    ['\x7fELF', /no Windows program/],
  ])('for Windows warns of the command %j, unless it has a twin', async (text, cause) => {
    const notes = async (more) => (await packed(script(text, more), { platform: 'win32' })).notes;
    expect(await notes()).toMatchObject([{ severity: 'warning', message: expect.stringMatching(cause) }]);
    expect(await notes({ 'run.cmd': '' })).toEqual([]);
  });

  test.each([python, npx])('for any platform says once what may not start on Windows', async (plugin) => {
    const hint = expect.stringContaining('--launcher node');
    expect((await packed(plugin)).notes).toMatchObject([{ code: 'not-for-windows', severity: 'info', hint }]);
    expect((await packed(plugin, { launcher: 'node' })).notes).toEqual([]);
    expect((await packed(plugin, { platform: 'linux' })).notes).toEqual([]);
  });
});
