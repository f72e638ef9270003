import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { thisMachine } from '../../src/base/machine.js';
import { loadClient } from '../../src/install/client.js';
import { siteFor } from '../../src/install/site.js';
import { Store } from '../../src/install/store.js';
import { Executable, folderWith, jsonIn, newFolder, pathsIn, textIn } from '../support/folders.js';
import { editionIn, everythingIn, findingsOf, newMachine, statusesOf, writeEdition } from './machine.js';

const source = writeEdition('first');

describe('the clients', () => {
  const HERE = { '.cursor/a': '', '.kiro/a': '' };

  test('are those that are found', async () => {
    expect(statusesOf(await newMachine(HERE).install(source))).toEqual({ cursor: 'placed', kiro: 'placed' });
    expect(findingsOf(await newMachine().install(source))).toEqual(['no-clients']);
  });

  test("are narrowed by the plugin's own setting", async () => {
    const forKiro = writeEdition('first', undefined, { settings: { targets: ['kiro'] } });
    expect(statusesOf(await newMachine(HERE).install(forKiro))).toEqual({ kiro: 'placed' });
  });

  test('go ahead when one has no program, and the exit code says so', () => {
    const { status, json } = newMachine().cli('install', source, '--target', 'codex,cursor', '--yes', '--json');
    expect(statusesOf(json())).toEqual({ codex: 'failed', cursor: 'placed' });
    expect([status, findingsOf(json())]).toEqual([2, ['client-missing']]);
  });

  test.each([
    ['nanoclaw', 'ncl groups create --template demo'],
    ['chatgpt', 'codex plugin add demo@plugport-demo'],
    ['grok-bot', 'cursor-agent plugin marketplace add'],
  ])('include %s only by name, as manual steps with a bundle to use', async (id, step) => {
    const machine = newMachine();
    const { status, notes, path } = (await machine.install(source, [id])).plugins[0].targets[id];
    expect([status, notes.join('\n')]).toEqual(['manual', expect.stringContaining(step)]);
    expect(editionIn(path)).toBe('first');
    expect(statusesOf(await machine.list())).toEqual({ [id]: 'manual' });
    expect(pathsIn(machine.home)).toEqual([]);
  });
});

test('Cursor, Kiro, Hermes and OpenCode get their documented files', async () => {
  const machine = newMachine();
  const { targets } = (await machine.install(source, ['cursor', 'kiro', 'hermes', 'opencode'])).plugins[0];
  for (const folder of ['.cursor/plugins/local', '.kiro/powers/installed', '.hermes/plugins'])
    expect(editionIn(machine.home, folder, 'demo')).toBe('first');
  expect(jsonIn(machine.home, '.kiro/powers/installed.json')).toEqual({
    version: '1.0.0',
    installedPowers: [{ name: 'demo', registryId: 'user-added' }],
    dismissedAutoInstalls: [],
  });
  expect(jsonIn(machine.home, '.kiro/powers/registries/user-added.json')).toEqual({
    powers: [{ name: 'demo', source: { type: 'local', path: resolve(targets.kiro.path) } }],
  });
  expect(textIn(machine.home, '.hermes/config.yaml')).toBe('plugins:\n  enabled:\n    - demo\n');
  const [, url] = /export \{ default \} from "(.*)"/.exec(textIn(machine.home, '.config/opencode/plugins/demo.js'));
  expect(existsSync(new URL(url))).toBe(true);
});

// Kiro's program cannot be had from a registry, so a script plays it.
describe.skipIf(process.platform === 'win32')('kiro-cli', () => {
  const withKiro = (script) => {
    const bin = folderWith({ 'kiro-cli': new Executable(`#!/bin/sh\nPATH=/usr/bin:/bin\n${script}`) });
    return newMachine({}, { variables: { PATH: bin } });
  };
  const COPY = 'mkdir -p ~/.kiro/powers/installed && cp -R "$3" ~/.kiro/powers/installed/';

  test('installs the power when it is here, and only after consent', async () => {
    const machine = withKiro(`echo "$2" >> ~/calls; [ "$2" = --help ] || { ${COPY}; }`);
    await machine.install(source, ['kiro'], { yes: false });
    expect(pathsIn(machine.home)).toEqual([]);
    expect(statusesOf(await machine.install(source, ['kiro']))).toEqual({ kiro: 'placed' });
    expect(textIn(machine.home, 'calls')).toBe('--help\ninstall\n');
  });

  test('is passed over when it is too old to know powers', async () => {
    const machine = withKiro('exit 2');
    await machine.install(source, ['kiro']);
    expect(editionIn(machine.home, '.kiro/powers/installed/demo')).toBe('first');
  });

  test('has its half-done work undone when it fails', async () => {
    const machine = withKiro(`[ "$2" = --help ] || { ${COPY}; echo No room >&2; exit 1; }`);
    const report = await machine.install(source, ['kiro', 'cursor']);
    expect(statusesOf(report)).toEqual({ kiro: 'failed', cursor: 'placed' });
    expect(report.plugins[0].diagnostics).toMatchObject([{ message: expect.stringContaining('No room') }]);
    expect(pathsIn(join(machine.home, '.kiro'))).toEqual([]);
  });
});

describe('VS Code', () => {
  const registeredIn = (folder) => pathsIn(folder).filter((path) => textIn(folder, path).includes('pluginLocations'));

  test.runIf(process.platform === 'linux')('gets the plugin in each edition and profile that is used', async () => {
    const files = [
      '.config/Code - Insiders/User/settings.json',
      '.config/Code/User/profiles/work/settings.json',
      '.config/Code/User/settings.json',
      '.config/VSCodium/User/settings.json',
      '.local/share/code-server/Machine/settings.json',
      '.vscode-server/data/Machine/settings.json',
    ];
    const machine = newMachine(Object.fromEntries(files.map((file) => [file, '{}'])));
    await machine.install(source);
    expect(registeredIn(machine.home)).toEqual(files);
  });

  test('takes any other settings file, which later commands remember', async () => {
    const machine = newMachine();
    expect(machine.cli('install', source, '--vscode-settings', 'own.json', '--yes').status).toBe(0);
    expect([registeredIn(machine.project), pathsIn(machine.home)]).toEqual([['own.json'], []]);
    await machine.uninstall();
    expect(pathsIn(machine.project)).toEqual([]);
  });
});

describe('paths', () => {
  async function firstFileOf(id, platform, variables) {
    const store = new Store(thisMachine({ HOME: home, USERPROFILE: home, ...variables }, platform), ADAPTERS);
    if (id === 'plugport') return store.folder;
    const client = await loadClient(ADAPTERS.find((adapter) => adapter.id === id));
    const site = siteFor(store.installation('demo'), undefined, client, { name: 'demo', variables, settingsFiles: [] });
    return (
      client.installer.claims?.(site, { layout: 'portable', files: new Map() })[0]?.path ??
      client.installer.touches(site)[0]
    );
  }
  const home = newFolder();

  test.each([
    ['plugport', 'linux', '.local/share/plugport'],
    ['plugport', 'darwin', 'Library/Application Support/plugport'],
    ['plugport', 'win32', 'AppData/Local/plugport'],
    ['vscode', 'linux', '.config/Code/User/settings.json'],
    ['vscode', 'darwin', 'Library/Application Support/Code/User/settings.json'],
    ['vscode', 'win32', 'AppData/Roaming/Code/User/settings.json'],
    ['hermes', 'darwin', '.hermes/plugins/demo'],
    ['hermes', 'win32', 'AppData/Local/hermes/plugins/demo'],
    ['cursor', 'win32', '.cursor/plugins/local/demo'],
    ['kiro', 'win32', '.kiro/powers/installed/demo'],
    ['opencode', 'darwin', '.config/opencode/plugins/demo.js'],
    ['kilo', 'darwin', '.config/kilo/plugins/demo.js'],
    ['cline', 'win32', '.agents/plugins/demo'],
  ])('of %s on %s', async (id, platform, path) => {
    expect(await firstFileOf(id, platform, {})).toBe(join(home, path));
  });

  test.each([
    ['plugport', 'PLUGPORT_HOME', ''],
    ['plugport', 'XDG_DATA_HOME', 'plugport'],
    ['plugport', 'LOCALAPPDATA', 'plugport', 'win32'],
    ['claude-code', 'CLAUDE_CONFIG_DIR', 'settings.json'],
    ['copilot-cli', 'COPILOT_HOME', 'settings.json'],
    ['codex', 'CODEX_HOME', 'config.toml'],
    ['gemini-cli', 'GEMINI_CLI_HOME', '.gemini/extensions/demo'],
    ['qwen-code', 'QWEN_HOME', 'extensions/demo'],
    ['openclaw', 'OPENCLAW_STATE_DIR', 'openclaw.json'],
    ['openclaw', 'OPENCLAW_HOME', '.openclaw/openclaw.json'],
    ['openclaw', 'OPENCLAW_CONFIG_PATH', ''],
    ['opencode', 'XDG_CONFIG_HOME', 'opencode/plugins/demo.js'],
    ['pi', 'PI_CODING_AGENT_DIR', 'settings.json'],
    ['kimi-code', 'KIMI_CODE_HOME', 'plugins/installed.json'],
    ['droid', 'FACTORY_HOME_OVERRIDE', '.factory/settings.json'],
    ['hermes', 'HERMES_HOME', 'plugins/demo'],
    ['kiro', 'KIRO_HOME', 'powers/installed/demo'],
    ['kiro', 'KIRO_POWERS_HOME', 'installed/demo'],
    ['vscode', 'VSCODE_PORTABLE', 'user-data/User/settings.json'],
    ['vscode', 'APPDATA', 'Code/User/settings.json', 'win32'],
  ])('of %s follow %s', async (id, variable, path, platform = 'linux') => {
    expect(await firstFileOf(id, platform, { [variable]: join(home, 'moved') })).toBe(join(home, 'moved', path));
  });

  test('stay as they were at the install when a variable is later unset', async () => {
    const [moved, edited] = [newFolder(), writeEdition('first')];
    const machine = newMachine({}, { variables: { HERMES_HOME: moved } });
    await machine.install(edited, ['hermes']);
    delete machine.env.HERMES_HOME;
    writeEdition('second', edited);
    expect(findingsOf(await machine.update())).toContain('client-home-differs');
    expect(editionIn(moved, 'plugins/demo')).toBe('second');
    await machine.uninstall();
    expect([everythingIn(moved).paths, pathsIn(machine.home)]).toEqual([[], []]);
  });
});
