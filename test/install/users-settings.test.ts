import fs, { writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join, relative } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { ADAPTERS } from '../../adapters/index.js';
import { thisMachine } from '../../src/base/machine.js';
import { mapValues } from '../../src/base/text/json.js';
import { addEntry, removeEntry } from '../../src/install/settings/edit.js';
import { yamlSyntax } from '../../src/install/settings/yaml.js';
import { sparing } from '../../src/install/spared.js';
import { Store } from '../../src/install/store.js';
import { contentsOf, folderWith, jsonIn, textIn } from '../support/folders.js';
import { generatedPlugins } from '../support/generated-plugins.js';
import { portableFiles, stdio } from '../support/plugins.js';
import { jsonFileOf, jsonList, jsonMap, jsonMember, yamlSettingsNaming } from './generated-settings.js';
import { everythingIn, findingsOf, newMachine, statusesOf, writeEdition } from './machine.js';

// Nothing here outlives a power cut, and a file that was flushed is slow both to write and to delete.
// A mock of the module would stay in the source files that the worker's next test files share.
beforeAll(() => {
  const write = fs.writeFileSync;
  fs.writeFileSync = (path, content, options) =>
    write(path, content, options?.flush ? { ...options, flush: false } : options);
  syncBuiltinESMExports();
  return () => {
    fs.writeFileSync = write;
    syncBuiltinESMExports();
  };
});

/** An installer that needs a program does only plugport's own part here. The real-client tests cover the rest. */
const adapters = ADAPTERS.map((adapter) => ({
  ...adapter,
  installer:
    adapter.installer &&
    (async () => {
      const { installer } = await adapter.installer();
      return { installer: installer.folders ? installer : { ...installer, folders: () => [], add() {}, remove() {} } };
    }),
}));

const catalogSettings = jsonFileOf(
  jsonMember(
    'extraKnownMarketplaces',
    jsonMap(
      jsonMember('theirs', '{"source": {"source": "github", "repo": "a/b"}}'),
      jsonMember(
        '<catalog>',
        '{"source": {"source": "github", "repo": "me/mine"}}',
        '{"source": {"source": "directory", "path": "/mine"}}',
        '{"source":{"path":"<marketplace>","source":"directory"}}',
        '{"source": {"source": "directory", "path": "<marketplace>"}, "autoUpdate": true}',
      ),
    ),
  ),
  jsonMember(
    'enabledPlugins',
    jsonMap(jsonMember('x@theirs', 'true'), jsonMember('<name>@<catalog>', 'true', 'false')),
  ),
);
const powerList = jsonList(
  fc.constant('{"name": "other"}'),
  fc.constantFrom('{"name": "<name>"}', '{"name":"<name>","registryId":"mine"}'),
);
const servers = (...names) => jsonMap(...names.map((name) => jsonMember(name, '{"command": "mine"}')));

/** The settings files of each client, in which any entry that plugport would add may be there already. */
const SETTINGS = {
  'claude-code': { '.claude/settings.json': catalogSettings },
  'copilot-cli': { '.copilot/settings.json': catalogSettings },
  vscode: {
    '<vscode>': jsonFileOf(
      jsonMember(
        'chat.pluginLocations',
        jsonMap(jsonMember('/other', 'true'), jsonMember('<folder>', 'true', 'false')),
      ),
    ),
  },
  kiro: {
    '.kiro/powers/installed.json': jsonFileOf(jsonMember('installedPowers', powerList)),
    '.kiro/powers/registries/user-added.json': jsonFileOf(jsonMember('powers', powerList)),
    '.kiro/settings/mcp.json': jsonFileOf(
      jsonMember('mcpServers', servers('db', 'api')),
      jsonMember(
        'powers',
        jsonMap(jsonMember('mcpServers', servers('power-x-y', 'power-<name>-db', 'power-<name>-api'))),
      ),
    ),
  },
  hermes: { '.hermes/config.yaml': yamlSettingsNaming('<name>') },
  opencode: { '.config/opencode/plugins/<name>.js': fc.constantFrom(undefined, 'export default {};\n') },
  pi: {
    '.pi/agent/settings.json': jsonFileOf(
      jsonMember(
        'packages',
        jsonList(fc.constant('"npm:other"'), fc.constantFrom('"<folder>"', '{"source": "<folder>"}')),
      ),
    ),
  },
  'kimi-code': {
    '.kimi-code/plugins/installed.json': jsonFileOf(
      jsonMember(
        'plugins',
        jsonList(
          fc.constant('{"id": "other", "root": "/other"}'),
          fc.constantFrom('{"id": "<name>", "root": "/mine"}', '{"id": "<name>", "root": "<folder>"}'),
        ),
      ),
    ),
  },
};

/** A machine with these files, their `<words>` filled in with what an install of the plugin would write. */
function machineWith(target, name, files) {
  const machine = newMachine({}, { adapters });
  const installation = new Store(thisMachine(machine.env), adapters).installation(name);
  const marketplace = installation.marketplace(target);
  const paths = { marketplace, folder: join(marketplace, name), vscode: relative(machine.home, machine.settings) };
  const words = { name, catalog: installation.catalog, ...mapValues(paths, (path) => path.replaceAll('\\', '\\\\')) };
  const filled = (text) => text?.replace(/<(\w+)>/g, (_, word) => words[word]);
  folderWith(Object.fromEntries(Object.entries(files).map((file) => file.map(filled))), machine.home);
  return machine;
}

test('the generated settings cover every client whose files plugport writes into', async () => {
  const installers = await Promise.all(ADAPTERS.map((adapter) => adapter.installer?.()));
  const claiming = ADAPTERS.filter((_, index) => installers[index]?.installer.claims).map(({ id }) => id);
  // Cursor and Cline get a folder and no setting, Codex a folder of roles, and Kilo has OpenCode's installer.
  expect(claiming.sort()).toEqual([...Object.keys(SETTINGS), 'cursor', 'cline', 'codex', 'kilo'].sort());
});

const PLAIN_JSON_ONLY = ['pi', 'kimi-code'];

test.each([
  ['pi', '.pi/agent/settings.json', '// mine\n{}'],
  ['kimi-code', '.kimi-code/plugins/installed.json', '{"version": 1, "plugins": [],}'],
  ['droid', '.factory/settings.json', '{"a": 1 "b": 2}'],
])('%s is refused, by the name of a file that it could not read', async (target, path, text) => {
  const machine = newMachine({ [path]: text }, { adapters });
  const report = await machine.install(writeEdition('first'), [target]);
  expect([report.ok, textIn(machine.home, path)]).toEqual([false, text]);
  expect(report.plugins[0].diagnostics).toMatchObject([
    { code: 'settings-unusable', message: expect.stringContaining(join(path)) },
  ]);
});

const barePlugins = fc
  .constantFrom('demo', 'db', 'acme.tools')
  .map((name) => ({ name, files: portableFiles({ name }) }));

test.each(Object.keys(SETTINGS))('install and uninstall give back every byte of the settings of %s', async (target) => {
  const outcomes = new Set();
  const refusals = ['plugin-not-ours', ...(PLAIN_JSON_ONLY.includes(target) ? ['settings-unusable'] : [])];
  // Only a power's servers reach the settings. Elsewhere just the name does, so most cases do without parts.
  const plugins =
    target === 'kiro'
      ? fc.oneof(generatedPlugins(), generatedPlugins(['kiro']), barePlugins)
      : fc.oneof(generatedPlugins(), { arbitrary: barePlugins, weight: 7 });
  const property = fc.asyncProperty(plugins, fc.record(SETTINGS[target]), async ({ name, files }, settings) => {
    const machine = machineWith(target, name, settings);
    const before = everythingIn(machine.home);
    const report = await machine.install(folderWith(files), [target]);
    outcomes.add(statusesOf(report)[target]);
    if (report.ok) expect((await machine.uninstall({ name: report.plugins[0].name })).ok).toBe(true);
    else expect(findingsOf(report)).toContainEqual(expect.toBeOneOf(refusals));
    expect(everythingIn(machine.home)).toEqual(before);
  });
  await fc.assert(property, { numRuns: target === 'opencode' ? 10 : 50 });
  expect(outcomes).toContain('placed');
});

describe("an entry of the user's", () => {
  const source = writeEdition('first');
  const marketplaceAt = (path) => ({ 'plugport-demo': { source: { source: 'directory', path } } });

  test.each([
    ['copilot-cli', '.copilot/settings.json', { extraKnownMarketplaces: marketplaceAt('/mine') }],
    ['claude-code', '.claude/plugins/known_marketplaces.json', marketplaceAt('/mine')],
    ['codex', '.codex/config.toml', '[marketplaces.plugport-demo]\nsource = "/mine"\n'],
    ['codex', '.codex/config.toml', '[plugins."demo@plugport-demo"]\nenabled = false\n'],
  ])('that means something else stops the install in %s, for %s', async (target, path, content) => {
    const machine = newMachine({ [path]: content }, { adapters });
    expect((await machine.install(source, [target])).plugins[0].diagnostics).toMatchObject([
      { code: 'plugin-not-ours', message: expect.stringMatching(/already has ".*plugport-demo"/) },
    ]);
  });

  test('that takes the place of ours is neither overwritten nor removed', async () => {
    const machine = newMachine({}, { adapters });
    await machine.install(source, ['copilot-cli']);
    const mine = { extraKnownMarketplaces: marketplaceAt('/mine'), enabledPlugins: { 'demo@plugport-demo': true } };
    const before = contentsOf(folderWith({ '.copilot/settings.json': mine }, machine.home));
    expect(findingsOf(await machine.update())).toEqual(['plugin-not-ours']);
    expect((await machine.uninstall()).ok).toBe(true);
    expect(contentsOf(machine.home)).toEqual(before);
  });

  test('that switches the plugin off stands, with a warning', async () => {
    const machine = newMachine({ '.hermes/config.yaml': 'plugins:\n  disabled: [demo]\n' });
    const report = await machine.install(source, ['hermes']);
    expect(findingsOf(report)).toEqual(['plugin-disabled']);
    expect(report.plugins[0].targets.hermes.enabled).toBe(false);
  });

  test.each([
    ['only drops keys', {}, '{ "a":  1, "on": {"demo": false} }'],
    ['adds one too', { b: 2 }, '{"b":2, "on": {"demo":false}}'],
  ])('is put back after a command that %s', async (_, written, expected) => {
    const path = join(folderWith({ file: '{ "a":  1, "on": {"demo": false} }' }), 'file');
    await sparing([{ kind: 'entry', path, at: ['on'], key: 'demo', value: true }], async () =>
      writeFileSync(path, JSON.stringify(written)),
    );
    expect(textIn(path)).toBe(expected);
  });

  test('stays theirs through an update, and the uninstall says so', async () => {
    const machine = machineWith('vscode', 'demo', { '<vscode>': '{"chat.pluginLocations": {"<folder>": true}}' });
    const [before, folder] = [contentsOf(machine.home), writeEdition('first')];
    await machine.install(folder, ['vscode']);
    writeEdition('second', folder);
    await machine.update();
    expect((await machine.uninstall()).plugins[0].targets.vscode.notes).toEqual([
      expect.stringContaining('had before'),
    ]);
    expect(contentsOf(machine.home)).toEqual(before);
  });
});

describe('a YAML entry that an editor has spread over lines', () => {
  const entry = { at: ['plugins', 'enabled'], value: 'demo' };
  const under = (list) => `plugins:\n  enabled:${list}\nmodel: x\n`;

  test.each([
    ['\n    - a\n    -\n      demo\n    - b', '\n    - a\n    - b'],
    ['\n    - a # one\n    # two\n    - >-\n      demo', '\n    - a # one\n    # two'],
    [' [\n    a,\n    demo,\n    b,\n  ]', ' [\n    a,\n    b,\n  ]'],
    [' [\n    a, # one\n    demo\n  ]', ' [\n    a # one\n  ]'],
    [' [\n    demo # ours\n    , a\n  ]', ' [\n     # ours\n    a\n  ]'],
    ['\n    [\n      "demo",\n    ]', '\n    [\n    ]'],
  ])('is removed from %j', (list, left) => {
    expect(removeEntry(yamlSyntax, under(list), entry)).toBe(under(left));
  });

  test('takes an entry after it', () => {
    const { text } = addEntry(yamlSyntax, under('\n    - >-\n      other'), entry);
    expect(parseYaml(text).plugins.enabled).toEqual(['other', 'demo']);
  });

  test('goes with the containers that were made for it', async () => {
    const machine = newMachine({ '.hermes/config.yaml': 'model: x\n' });
    await machine.install(writeEdition('first'), ['hermes']);
    folderWith({ '.hermes/config.yaml': 'model: x\nplugins:\n  enabled:\n    [\n      demo,\n    ]\n' }, machine.home);
    await machine.uninstall();
    expect(contentsOf(machine.home)).toEqual({ '.hermes/config.yaml': 'model: x\n' });
  });
});

describe("the servers of a power in Kiro's older layout", () => {
  const power = (servers, folder = undefined) =>
    folderWith(
      { 'POWER.md': '---\nname: demo\nkeywords: [a]\n---\nHi.\n', 'mcp.json': { mcpServers: servers } },
      folder,
    );
  const db = (...args) => ({ command: 'uvx', args, disabled: true });

  async function installed() {
    const [machine, source] = [newMachine(), power({ db: db('one'), old: db('old') })];
    const file = join(machine.home, '.kiro/settings/mcp.json');
    await machine.install(source, ['kiro']);
    return { machine, source, file, servers: () => jsonIn(file).powers.mcpServers };
  }

  test('are in its settings, and follow each version', async () => {
    const { machine, source, servers } = await installed();
    expect(servers()).toEqual({ 'power-demo-db': db('one'), 'power-demo-old': db('old') });
    power({ db: db('two') }, source);
    await machine.update({ allowWidening: true });
    expect(servers()).toEqual({ 'power-demo-db': db('two') });
    await machine.uninstall();
    expect(contentsOf(machine.home)).toEqual({});
  });

  test("keep the user's adjustments until the server changes, which the plan says", async () => {
    const { machine, source, file, servers } = await installed();
    writeFileSync(file, textIn(file).replace('true', 'false'));
    power({ db: db('one') }, source);
    expect(findingsOf(await machine.update())).not.toContain('local-changes-replaced');
    expect(servers()['power-demo-db'].disabled).toBe(false);
    expect((await machine.doctor()).ok).toBe(true);
    power({ db: db('two') }, source);
    expect(findingsOf(await machine.update({ allowWidening: true }))).toContain('local-changes-replaced');
    expect(servers()).toEqual({ 'power-demo-db': db('two') });
  });

  test('are not, in the portable layout, which Kiro reads itself', async () => {
    const machine = newMachine();
    await machine.install(writeEdition('first', undefined, { servers: { db: stdio() } }), ['kiro']);
    expect(Object.keys(contentsOf(machine.home))).not.toContain('.kiro/settings/mcp.json');
  });
});

describe("the user's own server or skill of the same name", () => {
  const source = writeEdition('first', undefined, { servers: { db: stdio() } });
  const own = { mcpServers: { db: { command: 'mine' } } };

  test.each([
    ['copilot-cli', { '.copilot/mcp-config.json': own }, 'Copilot CLI uses only that of demo.'],
    ['codex', { '.codex/config.toml': '[mcp_servers.db]\ncommand = "mine"\n' }, 'Codex uses only yours.'],
    ['gemini-cli', { '.gemini/settings.json': own }, 'Gemini CLI uses only yours.'],
    ['gemini-cli', { '.agents/skills/greet/SKILL.md': '' }, 'Gemini CLI uses only yours.'],
    ['qwen-code', { '.qwen/settings.json': own }, 'Qwen Code uses only yours.'],
    ['openclaw', { '.openclaw/openclaw.json': { mcp: { servers: own.mcpServers } } }, 'OpenClaw uses only yours.'],
    ['vscode', { '.vscode-server/data/User/mcp.json': { servers: own.mcpServers } }, 'is not known.'],
  ])('is named in the plan for %s, with the winner', async (target, files, verdict) => {
    const collisions = async (home) => {
      const { plugins } = await newMachine(home, { adapters }).install(source, [target], { dryRun: true });
      return plugins[0].diagnostics.filter(({ code }) => code === 'name-collision').map(({ message }) => message);
    };
    expect(await collisions(files)).toEqual([expect.stringContaining(verdict)]);
    expect(await collisions({})).toEqual([]);
  });
});

// Every file of a machine with a power that version 0.1.0 installed. Never write it anew.
test.skipIf(process.platform === 'win32')(
  'a power from an earlier receipt gets its servers, and gives all back',
  async () => {
    const machine = newMachine();
    const stored = textIn(new URL('stored-power-v1.json', import.meta.url).pathname).replaceAll('/ROOT', machine.root);
    folderWith(JSON.parse(stored), machine.root);
    expect((await machine.doctor()).ok).toBe(true);
    const updated = await machine.update();
    expect([updated.ok, findingsOf(updated).includes('local-changes-replaced')]).toEqual([true, false]);
    expect(textIn(machine.home, '.kiro/settings/mcp.json')).toContain('power-demo-db');
    await machine.uninstall();
    expect(contentsOf(machine.home)).toEqual({ '.kiro/settings/mcp.json': '{ "mcpServers": {} } // Mine\n' });
  },
);
