import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cli } from '../../support/cli.js';
import { contentsOf, Executable, folderWith, newFolder } from '../../support/folders.js';
import { built, converted } from '../../support/library.js';
import { claudeFiles, codesOf, entryOf, portableFiles, remote, stdio } from '../../support/plugins.js';

const gemini = (mcpServers, more = {}) => ({
  'gemini-extension.json': { name: 'demo', version: '1', mcpServers, ...more },
});
const codex = (mcpServers) => ({ '.codex-plugin/plugin.json': { name: 'demo', mcpServers } });
const claude = (servers, manifest = {}) =>
  claudeFiles({ servers, manifest, files: { 'bin/run it': new Executable('#!/bin/sh\n') } });
const URL = 'https://example.com/mcp';

describe('converting a server', () => {
  test.each([
    ['a list with no wrapper', { ...claudeFiles(), '.mcp.json': { s: { url: URL } } }, remote()],
    [
      'a URL that ends in /sse',
      claude({ s: { url: 'https://example.com/sse' } }),
      { type: 'sse', url: 'https://example.com/sse' },
    ],
    ['httpUrl', gemini({ s: { httpUrl: URL } }), remote()],
    [
      "Qwen Code's url",
      { 'qwen-extension.json': { name: 'demo', mcpServers: { s: { url: URL } } } },
      { type: 'sse', url: URL },
    ],
    ['http_headers', codex({ s: { url: URL, http_headers: { 'X-A': 'b' } } }), remote({ headers: { 'X-A': 'b' } })],
    [
      'a command below the root',
      claude({ s: { command: '${CLAUDE_PLUGIN_ROOT}/bin/run it' } }),
      stdio({ command: './bin/run it' }),
    ],
    [
      'a shell string',
      claude({ s: { command: 'npx -y "a b"', args: [7] } }),
      stdio({ command: 'npx', args: ['-y', 'a b', '7'] }),
    ],
    [
      'the data folder',
      claude({ s: { command: 'node', env: { D: '${CLAUDE_PLUGIN_DATA}/x' } } }),
      stdio({ env: { D: '${PLUGIN_DATA}/x' } }),
    ],
    [
      "Gemini CLI's separators",
      gemini({ s: { command: 'node', cwd: '${extensionPath}${/}a' } }),
      stdio({ cwd: '${PLUGIN_ROOT}/a' }),
    ],
    ["Codex's cwd", codex({ s: { command: 'node', cwd: '.' } }), stdio({ cwd: '${PLUGIN_ROOT}' })],
    ['a default', claude({ s: { command: 'node', env: { R: '${R:-eu}', T: '${T}' } } }), stdio({ env: { R: 'eu' } })],
    [
      "a shell's own variables",
      claude({ s: { command: 'sh', args: ['-c', 'x "${T}"'] } }),
      stdio({ command: 'sh', args: ['-c', 'x "${T}"'] }),
    ],
    [
      "one client's text in a portable file",
      portableFiles({ servers: { s: { type: 'stdio', command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}'] } } }),
      stdio({ args: ['${PLUGIN_ROOT}'] }),
    ],
  ])('%s', async (_, files, expected) => {
    expect((await converted(files)).mcp()).toEqual({ s: expected });
  });

  test.each([
    ['an empty URL', { type: 'http', url: '' }],
    ['a URL from a variable', { type: 'http', url: '${HOST}/mcp' }],
    ['a variable in an argument', { command: 'x', args: ['--key=${KEY}'] }],
    ['an absolute command', { command: '/usr/bin/x' }],
    ['another transport', { type: 'ws', url: 'wss://example.com' }],
    ["a client's own placeholder", { command: 'x', args: ['${CLAUDE_PROJECT_DIR}'] }],
    ['a command that needs a shell', { command: 'a && b' }],
  ])('%s stays out of mcp.json, is reported, and still reaches its client', async (_, entry) => {
    const plugin = await converted({ ...claude({ s: entry }), 'commands/go.md': 'Go.' });
    expect([plugin.mcp(), codesOf(plugin), entryOf(plugin, 'server', 's').outcome]).toEqual([
      {},
      ['server-not-portable'],
      'dropped',
    ]);
    expect((await built('claude-code', plugin.folder)).json('.claude-plugin/plugin.json').mcpServers).toEqual({
      s: entry,
    });
  });

  test('a disabled server is switched on nowhere, and its own client still lists it', async () => {
    const entry = { command: 'npx', args: ['x'], disabled: true, autoApprove: ['read'] };
    const plugin = await converted({
      'POWER.md': '---\nname: demo\ndescription: D.\n---\nUse it.\n',
      'mcp.json': { mcpServers: { s: entry } },
    });
    expect((await built('kiro', plugin.folder)).json('mcp.json').mcpServers).toEqual({ s: entry });
    for (const target of ['portable', 'claude-code', 'codex', 'gemini-cli', 'cursor']) {
      expect(entryOf(await built(target, plugin.folder), 'server', 's').outcome, target).toBe('dropped');
    }
  });

  test('a limit on tools is kept for its client, and its loss is told for the others', async () => {
    const plugin = await converted(gemini({ s: { httpUrl: URL, excludeTools: ['erase'], timeout: 5 } }));
    expect((await built('gemini-cli', plugin.folder)).json('gemini-extension.json').mcpServers.s).toMatchObject({
      excludeTools: ['erase'],
      timeout: 5,
    });
    expect(entryOf(await built('claude-code', plugin.folder), 'server', 's')).toMatchObject({
      outcome: 'degraded',
      reason: 'Only Gemini CLI gets its "excludeTools".',
    });
  });

  test("a server that starts in the user's project is noted, and its bundle behaves as before", async () => {
    const entry = { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/bin/run it', './docs'] };
    const plugin = await converted(claude({ s: entry }));
    expect(entryOf(plugin, 'server', 's')).toMatchObject({
      outcome: 'degraded',
      reason: expect.stringContaining("user's project"),
    });
    expect((await built('claude-code', plugin.folder)).json('.claude-plugin/plugin.json').mcpServers.s).toEqual(entry);
  });

  test('a server defined two ways stays as each client has it, and one with two names runs once', async () => {
    const plugin = await converted({
      ...claude({ s: { command: 'a' }, docs: { url: URL } }),
      ...gemini({ s: { command: 'b' }, manual: { httpUrl: URL } }),
    });
    expect(codesOf(plugin)).toEqual(['manifests-disagree']);
    expect((await built('gemini-cli', plugin.folder)).json('gemini-extension.json').mcpServers).toEqual({
      s: { command: 'b' },
      manual: { type: 'http', url: URL },
    });
    expect(
      Object.keys((await built('claude-code', plugin.folder)).json('.claude-plugin/plugin.json').mcpServers),
    ).toEqual(['s', 'docs']);
  });

  test('a list that does not parse fails the conversion rather than losing its servers', async () => {
    const plugin = await converted({ ...claudeFiles(), '.mcp.json': '{"a": ' });
    expect([plugin.ok, codesOf(plugin), entryOf(plugin, 'file', '.mcp.json').outcome]).toEqual([
      false,
      ['json-syntax'],
      'dropped',
    ]);
  });

  test('names such as __proto__ are ordinary names', async () => {
    const plugin = await converted({
      ...claudeFiles(),
      '.mcp.json': '{"__proto__": {"command": "x", "timeout": 1, "env": {"__proto__": "${constructor}"}}}',
    });
    const manifest = (await built('claude-code', plugin.folder)).text('.claude-plugin/plugin.json');
    expect(JSON.stringify(JSON.parse(manifest).mcpServers)).toBe(
      '{"__proto__":{"command":"x","env":{"__proto__":"${constructor}"},"timeout":1}}',
    );
  });
});

describe('inputs', () => {
  const fills = (env) => [{ server: 's', env }];

  test.each([
    [
      '${VAR}',
      claude({ s: { url: URL, headers: { Authorization: 'Bearer ${API_KEY}' } } }),
      {
        API_KEY: {
          secret: true,
          required: true,
          fills: [{ server: 's', header: 'Authorization', value: 'Bearer ${API_KEY}' }],
        },
      },
    ],
    ['${VAR:-x}', claude({ s: { command: 'x', env: { A: '${R:-eu}' } } }), { R: { default: 'eu', fills: fills('A') } }],
    [
      'userConfig',
      claude(
        { s: { command: 'x', env: { A: '${user_config.key}' } } },
        { userConfig: { key: { type: 'string', title: 'Key', sensitive: true } } },
      ),
      { key: { title: 'Key', secret: true, ask: true, fills: fills('A') } },
    ],
    [
      'settings',
      gemini({ s: { command: 'x' } }, { settings: [{ name: 'Host', envVar: 'HOST' }] }),
      { HOST: { title: 'Host', ask: true, fills: fills('HOST') } },
    ],
    [
      'variables',
      {
        '.cursor-plugin/plugin.json': {
          name: 'demo',
          variables: { properties: { K: { type: 'string', writeOnly: true } }, required: ['K'] },
          mcpServers: { s: { command: 'x', env: { A: '${K}' } } },
        },
      },
      { K: { secret: true, required: true, ask: true, fills: fills('A') } },
    ],
    ['env_vars', codex({ s: { command: 'x', env_vars: ['HOST'] } }), { HOST: { fills: fills('HOST') } }],
  ])('come from %s', async (_, files, expected) => {
    const plugin = await converted(files);
    expect(plugin.settings().inputs).toEqual(expected);
    expect(plugin.text('mcp.json')).not.toMatch(/\$\{(?!PLUGIN_)/);
  });

  test('a declaration with more than an input holds goes back whole', async () => {
    const userConfig = { port: { type: 'number', title: 'Port', description: 'D', min: 1 } };
    const plugin = await converted(claude({ s: { command: 'x', env: { P: '${user_config.port}' } } }, { userConfig }));
    expect((await built('claude-code', plugin.folder)).json('.claude-plugin/plugin.json').userConfig).toEqual(
      userConfig,
    );
  });

  test("a value in plugport's own environment is never written or printed", () => {
    const cwd = folderWith(claude({ s: { command: 'x', env: { T: '${TOKEN}' } } }));
    const out = join(newFolder(), 'out');
    const { stdout } = cli(['convert', '.', '--out', out, '--json'], { cwd, env: { TOKEN: 'hunter2' } });
    expect(stdout + JSON.stringify(contentsOf(out))).toMatch(/^(?![\s\S]*hunter2)[\s\S]*TOKEN/);
  });
});
