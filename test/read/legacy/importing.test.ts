import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as plugport from '../../../src/index.js';
import { cli } from '../../support/cli.js';
import { contentsOf, folderWith, newFolder } from '../../support/folders.js';
import { built, converted } from '../../support/library.js';
import { codesOf, entryOf, skillText, stdio } from '../../support/plugins.js';

const TOKEN = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
const OPAQUE = 'q8Zr41xKp0Lm77TtVb92NcYy';
const list = (server) => ({ mcpServers: { s: server } });
const oneFile = (name, content, options) =>
  converted(join(folderWith({ [name]: content, 'diary.txt': 'private' }), name), options);

describe('a key', () => {
  const PLACES = {
    'a variable': (key) => ({ command: 'serve', env: { SERVICE_TOKEN: key } }),
    'an argument': (key) => ({ command: 'serve', args: ['--api-key', key] }),
    'a joined argument': (key) => ({ command: 'serve', args: [`--token=${key}`] }),
    "docker's variable": (key) => ({ command: 'docker', args: ['run', '-e', `API_KEY=${key}`, 'image'] }),
    'a header': (key) => ({ url: 'https://example.com/mcp', headers: { Authorization: `Bearer ${key}` } }),
    'a query': (key) => ({ url: `https://example.com/mcp?apiKey=${key}` }),
    'a password in a URL': (key) => ({ command: 'serve', args: [`postgres://app:${key}@db.example.com/app`] }),
    'a password after a user': (key) => ({ command: 'serve', args: ['-u', 'root', '-p', key.slice(-9)] }),
    'a login': (key) => ({ command: 'serve', env: { CONNECTION: `scott/${key.slice(-9)}@db:1521/x` } }),
    'a default': (key) => ({ command: 'serve', env: { SERVICE_TOKEN: `\${SERVICE_TOKEN:-${key}}` } }),
    "a client's own field": (key) => ({ url: 'https://example.com/mcp', oauth: { clientSecret: key } }),
  };
  const SOURCES = {
    'a file': (document) => oneFile('servers.json', document),
    'a folder': (document) => converted({ '.mcp.json': document }),
    'a project': (document) => converted({ '.cursor/mcp.json': document }, { from: 'project' }),
  };

  for (const [kind, convert] of Object.entries(SOURCES)) {
    test.each(Object.keys(PLACES))(`in %s of ${kind} is written nowhere`, async (place) => {
      for (const key of [TOKEN, OPAQUE]) {
        const plugin = await convert(list(PLACES[place](key)));
        expect(entryOf(plugin, 'server', 's')).toBeDefined();
        expect(JSON.stringify([contentsOf(plugin.folder), plugin.ledger, plugin.diagnostics])).not.toContain(
          key.slice(-9),
        );
      }
    });
  }

  test('is not quoted by the error about a broken list', async () => {
    const plugin = await oneFile('mcp.json', `{"mcpServers": {"s": {"env": {"KEY": "${TOKEN}" "B": "c"}}}`);
    expect([plugin.ok, codesOf(plugin)]).toEqual([false, expect.arrayContaining(['json-syntax'])]);
    expect(JSON.stringify(plugin.diagnostics)).not.toContain(TOKEN);
  });
});

test('a named file gives its servers, and none of its neighbours', async () => {
  const plugin = await oneFile('my config.json', `\ufeff// Mine.\r\n${JSON.stringify(list({ command: 'serve' }))}`);
  expect([plugin.name, plugin.from, plugin.paths()]).toEqual(['s', ['servers'], ['mcp.json', 'plugin.json']]);
});

test('a named file is read although git ignores it', async () => {
  const folder = folderWith({ '.gitignore': '.mcp.json', '.mcp.json': list({ command: 'serve' }) });
  expect((await converted(join(folder, '.mcp.json'))).servers).toEqual(['s']);
});

test.each([
  ['a file that is not there', 'gone.json', {}, /does not exist/],
  ['a bundle that is not there', 'some/gone.mcpb', {}, /does not exist/],
  ['a file with no server', 'package.json', {}, /no file that lists or describes a server/],
  ['a format that the folder lacks', '.', { from: 'registry' }, /no file in the format "registry"/],
  ['a misspelt format', '.', { from: 'projct' }, /no format named/],
  ['a project in place', '.', { from: 'project', inPlace: true, out: undefined }, /--from/],
])('%s is refused', async (_, name, options, message) => {
  const source = join(folderWith({ 'package.json': { name: 'x' } }), name);
  await expect(plugport.convert({ source, out: newFolder(), ...options })).rejects.toThrow(message);
});

test.each([
  [{ name: 'com.example/x', packages: [] }, 'lists no package'],
  [{ name: 'com.example/x', packages: [{ registryType: 'cargo', identifier: 'x' }] }, 'packages[0]'],
])('a listing with no way to reach its server is an error', async (listing, cause) => {
  const plugin = await oneFile('server.json', listing);
  expect([plugin.ok, existsSync(plugin.folder)]).toEqual([false, false]);
  expect(plugin.diagnostics).toMatchObject([{ file: 'server.json', message: expect.stringContaining(cause) }]);
});

test.each([
  [
    { registryType: 'oci', identifier: 'acme/db', version: 'sha256:1f83' },
    { args: ['run', '-i', '--rm', 'acme/db@sha256:1f83'] },
  ],
  [
    { runtimeHint: 'node', runtimeArguments: [{ type: 'positional', value: 'dist/index.js' }] },
    { args: ['-y', 'db@1.0.0'] },
  ],
  [{ environmentVariables: [{ name: 'LICENCE', isSecret: true, value: 'not-for-all' }] }, { args: ['-y', 'db@1.0.0'] }],
])('the package %j starts as %j', async (written, { args }) => {
  const packages = [{ registryType: 'npm', identifier: 'db', version: '1.0.0', ...written }];
  const plugin = await oneFile('server.json', { name: 'com.example/db', packages });
  expect(plugin.mcp().db).toEqual({ type: 'stdio', command: expect.any(String), args });
  expect(plugin.text('plugin.json')).not.toContain('not-for-all');
});

test.each([
  [
    'a bundle without its entry point',
    'path-missing',
    'manifest.json',
    {
      manifest_version: '0.2',
      name: 'a',
      server: { type: 'node', entry_point: 'dist/a.js', mcp_config: { command: 'node', args: ['dist/a.js'] } },
    },
  ],
  [
    "a path on its author's machine",
    'server-not-portable',
    'a.json',
    list({ command: 'node', args: ['/Users/me/a.js'] }),
  ],
  ['a second list', 'manifests-disagree', 'a.json', { ...list({ command: 'a' }), servers: { b: { command: 'b' } } }],
])('%s draws %s', async (_, code, name, document) => {
  expect(codesOf(await oneFile(name, document))).toContain(code);
});

describe('a project', () => {
  test("brings a guard's list of patterns along, and spells out the folder of a skill's script", async () => {
    const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: 'bash scripts/guard.sh' }] }] };
    const files = {
      '.claude/settings.json': { hooks },
      'scripts/guard.sh': 'if grep -qf "$(dirname "$0")/deny.txt"; then exit 2; fi\n',
      'scripts/deny.txt': 'rm -rf\n',
      'scripts/other.txt': '',
      '.claude/skills/a/SKILL.md': skillText('a', '', 'Run `python .claude/skills/a/go.py`.'),
      '.claude/skills/a/go.py': '',
    };
    const plugin = await converted(files, { from: 'project' });
    expect(plugin.paths().filter((path) => path.startsWith('scripts/'))).toEqual([
      'scripts/deny.txt',
      'scripts/guard.sh',
    ]);
    expect(plugin.text('skills/a/SKILL.md')).toContain('`python ${CLAUDE_SKILL_DIR}/go.py`');
  });

  const project = {
    '.claude/skills/a/SKILL.md': skillText('a'),
    '.agents/skills/a/SKILL.md': skillText('a'),
    '.claude/settings.json': { permissions: { deny: ['Read(.env)'] } },
    '.claude/settings.local.json': { env: { MINE: 'personal-value' } },
    'src/main.js': 'project-code',
    'plugins/inner/.claude-plugin/plugin.json': { name: 'inner' },
  };

  test('gives each skill once, keeps personal files and code out, and warns of a limit that stays behind', async () => {
    const plugin = await converted(project, { from: 'project' });
    expect(plugin.paths()).toEqual(['plugin.json', 'skills/a/SKILL.md']);
    expect(codesOf(plugin)).toEqual(['restriction-not-converted']);
    expect(JSON.stringify(plugin.ledger)).not.toContain('personal-value');
  });

  test('converts into a folder of its own, from the command line', () => {
    const cwd = folderWith(project);
    expect(cli(['convert', '.', '--from', 'project', '--out', 'team plugin'], { cwd }).status).toBe(0);
    expect(cli(['check', 'team plugin', '--strict'], { cwd }).status).toBe(0);
  });

  test('with no part fails, and writes nothing', async () => {
    const plugin = await converted({ 'src/main.js': '' }, { from: 'project' });
    expect([plugin.ok, codesOf(plugin), existsSync(plugin.folder)]).toEqual([false, ['nothing-converted'], false]);
  });
});

describe('claude-desktop', () => {
  const plugin = {
    servers: {
      db: stdio({ args: ['${PLUGIN_ROOT}/db.mjs', '${PLUGIN_DATA}'] }),
      cache: stdio({ command: 'npx', args: ['-y', 'cache@1.0.0'] }),
    },
    skills: ['a'],
    settings: { inputs: { DB_KEY: { secret: true, required: true, fills: [{ server: 'db', env: 'KEY' }] } } },
    files: { 'db.mjs': '' },
  };

  test('gets one bundle for each local server, and no skill', async () => {
    const bundle = await built('claude-desktop', plugin);
    expect([bundle.paths, entryOf(bundle, 'skill', 'a').outcome]).toEqual([
      ['demo-cache.mcpb', 'demo-db.mcpb'],
      'dropped',
    ]);
  });

  test('has a bundle that converts back to the same server and inputs', async () => {
    const back = await converted(join((await built('claude-desktop', plugin)).folder, 'demo-db.mcpb'));
    expect([back.from, back.mcp(), back.settings().inputs]).toEqual([
      ['mcpb'],
      { db: plugin.servers.db },
      plugin.settings.inputs,
    ]);
    expect(back.paths()).toEqual(['db.mjs', 'mcp.json', 'plugin.json', 'skills/a/SKILL.md']);
  });

  test('is built only when named', async () => {
    const source = folderWith({ 'skills/a/SKILL.md': skillText('a') });
    expect((await plugport.build({ source, out: newFolder() })).plugins[0].targets).not.toHaveProperty(
      'claude-desktop',
    );
  });
});
