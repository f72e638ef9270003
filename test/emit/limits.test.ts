import { describe, expect, test } from 'vitest';
import { built, checked } from '../support/library.js';
import { entryOf, remote, stdio } from '../support/plugins.js';

async function limitsOf(target, plugin) {
  const { diagnostics } = await checked(plugin, { targets: [target] });
  return diagnostics.filter(({ code }) => code === 'target-limit').map(({ message }) => message);
}

const withFields = (target, fields) => ({ settings: { overrides: { [target]: { fields } } } });

describe('a server that a target renames', () => {
  test('has its new name in the ledger', async () => {
    const bundle = await built('codex', { servers: { 'my db': remote(), 'my-db': remote() } });
    expect(Object.keys(bundle.json('mcp.json').mcpServers)).toEqual(['my-db-2', 'my-db']);
    expect(entryOf(bundle, 'server', 'my db').as).toEqual({ kind: 'server', name: 'my-db-2' });
    expect(entryOf(bundle, 'server', 'my-db').as).toBeUndefined();
  });

  test('fits the names of NanoClaw, and meets no other', async () => {
    const names = ['api.v2', 'api-v2', 'a'.repeat(64), 'a'.repeat(65), 'a'.repeat(66)];
    const bundle = await built('nanoclaw', { servers: Object.fromEntries(names.map((name) => [name, remote()])) });
    const written = Object.keys(bundle.json('mcp.json').mcpServers);
    expect(written.filter((name) => /^[\w-]{1,64}$/.test(name))).toHaveLength(names.length);
    expect(names.map((name) => entryOf(bundle, 'server', name).as?.name ?? name)).toEqual(written);
  });
});

describe('NanoClaw', () => {
  const files = { 'my server': '', 'work/x': '' };

  test.each([
    { command: './my server' },
    { cwd: './work/' },
    { cwd: './work/../work' },
    { env: { 'log.level': 'info' } },
  ])('gets a launcher for %j', async (fields) => {
    const bundle = await built('nanoclaw', { servers: { s: stdio(fields) }, files });
    const { command, args, ...rest } = bundle.json('mcp.json').mcpServers.s;
    expect([args[0], rest]).toEqual([expect.stringContaining('/.plugport/nanoclaw/'), { type: 'stdio' }]);
    expect(entryOf(bundle, 'server', 's').outcome).toBe('translated');
  });

  test.each([{ cwd: './' }, { cwd: './work' }, { cwd: '${PLUGIN_DATA}/a' }, { env: { MODE: 'task-runner' } }])(
    'takes %j as it is',
    async (fields) => {
      expect(await built('nanoclaw', { servers: { s: stdio(fields) }, files })).toMatchObject({ mode: 'native' });
    },
  );

  test.each([
    { servers: { s: stdio({ env: { LOCALE: 'sk-SK' } }) } },
    { servers: { s: remote({ headers: { Authorization: 'Bearer ghp_x' } }) } },
    { servers: { s: remote({ url: 'https://host.docker.internal/mcp' }) } },
    { servers: { s: stdio() }, settings: { inputs: { K: { default: 'sk-x', fills: [{ server: 's', env: 'K' }] } } } },
  ])('goes without a server that it refuses: %j', async (plugin) => {
    const bundle = await built('nanoclaw', plugin);
    expect([entryOf(bundle, 'server', 's').outcome, bundle.json('mcp.json').mcpServers]).toEqual(['dropped', {}]);
  });
});

describe('Cursor', () => {
  test.each(['zoë@example.com', 'a@bücher.example', 'a..b@example.com', 'a@example.c0m', 'a[bot]@example.com'])(
    'gets no manifest with the address %s',
    async (email) => {
      const bundle = await built('cursor', { manifest: { author: { name: 'Zoë', email } } });
      expect(bundle.paths).toEqual(['.cursor-plugin/plugin.json']);
      expect(bundle.json('.cursor-plugin/plugin.json').author).toEqual({ name: 'Zoë' });
      expect(entryOf(bundle, 'field', 'author')).toMatchObject({ outcome: 'degraded', cosmetic: true });
    },
  );

  test('takes a plain address as it is', async () => {
    const author = { name: 'Zoë', email: "z.o'e+x@mail.example.com" };
    expect(await built('cursor', { manifest: { author } })).toMatchObject({ mode: 'native' });
  });

  test('warns of an address that the author wrote for its own manifest', async () => {
    const fields = { displayName: 'Demo', author: { name: 'Zoë', email: 'zoë@example.com' } };
    expect(await limitsOf('cursor', withFields('cursor', fields))).toEqual([expect.stringContaining('"author"')]);
  });
});

test.each([
  ['claude-code', 29],
  ['opencode', 42],
  ['gemini-cli', 42],
  ['qwen-code', 40],
  ['copilot-cli', 47],
  ['cursor', 44],
  ['openclaw', 30],
])("%s warns once a server's name, past %i characters, crowds out its tools' names", async (target, longest) => {
  const limits = (length) => limitsOf(target, { servers: { ['s'.repeat(length)]: remote() } });
  expect(await limits(longest)).toEqual([]);
  expect(await limits(longest + 1)).toEqual([expect.stringContaining('tool')]);
});

test("a target's own name for the plugin is the one that its limits apply to", async () => {
  const plugin = { name: 'claude-with-a-long-name', servers: { ['s'.repeat(29)]: remote() } };
  expect(await limitsOf('claude-code', plugin)).toHaveLength(2);
  const settings = { overrides: { 'claude-code': { name: 'demo' } } };
  expect(await limitsOf('claude-code', { ...plugin, settings })).toEqual([]);
});

test.each([
  ['codex', { defaultPrompt: ['a', 'b', 'c'] }, { defaultPrompt: ['a', 'b', 'c', 'd'] }],
  ['codex', { defaultPrompt: 'a'.repeat(128) }, { defaultPrompt: 'a'.repeat(129) }],
  ['chatgpt', { displayName: 'é'.repeat(30) }, { displayName: 'a'.repeat(31) }],
  ['chatgpt', { developerName: 'a'.repeat(80) }, { developerName: 'a'.repeat(81) }],
  ['chatgpt', { capabilities: Array(20).fill('a') }, { capabilities: Array(21).fill('a') }],
])('%s warns of an interface past its limits (%#)', async (target, within, past) => {
  expect(await limitsOf(target, withFields('codex', { interface: within }))).toEqual([]);
  expect(await limitsOf(target, withFields('codex', { interface: past }))).toHaveLength(1);
});

test('a name with a space is mended for Claude Code, and warned of for Cursor', async () => {
  const plugin = { settings: { overrides: { 'claude-code': { name: 'My Plugin' }, cursor: { name: 'My Plugin' } } } };
  const bundle = await built('claude-code', plugin);
  expect(bundle.json('.claude-plugin/plugin.json').name).toBe('My-Plugin');
  expect(entryOf(bundle, 'field', 'name').reason).toContain('does not take "My Plugin"');
  expect(await limitsOf('cursor', plugin)).toEqual([expect.stringContaining('"name"')]);
});
