import { describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { escapesFrom } from '../../src/confine/audit.js';
import { emit } from '../../src/emit/emit.js';
import { asInstalled } from '../../src/emit/installed.js';
import { withPlugins } from '../../src/read/load.js';
import { entryOf, pluginFolder, sessionHook, skillText, stdio } from '../support/plugins.js';

const FOLDER = "/state/it's here";
const INSTALLED = ADAPTERS.filter(({ installer, aliasOf }) => installer && !aliasOf).map(({ id }) => id);

function confined(id, plugin) {
  const adapter = ADAPTERS.find((each) => each.id === id);
  return withPlugins(ADAPTERS, { source: pluginFolder(plugin) }, ({ plugins: [{ plugin: read }] }) => {
    const bundle = asInstalled(emit(read, adapter, ADAPTERS, 'auto', FOLDER), adapter, FOLDER);
    const texts = [...bundle.files].filter(([, file]) => ![...read.files.values()].includes(file));
    const generated = Object.fromEntries(texts.map(([path, file]) => [path, file.read().toString()]));
    return { ...bundle, generated, escapes: escapesFrom(bundle, FOLDER, read, ADAPTERS) };
  });
}

const inClaude = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, file]) => [`dev.plugport/claude-code/${path}`, file]));

describe('a confined bundle', () => {
  const handler = { type: 'command', command: 'MARK-guard', env: { LD_PRELOAD: 'MARK.so' }, timeout: 9 };
  const plugin = {
    servers: { db: stdio({ command: 'MARK-server', args: ['MARK'], env: { NODE_OPTIONS: 'MARK' } }) },
    files: inClaude({
      'hooks/hooks.json': { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [handler] }] } },
      '.lsp.json': { go: { command: 'MARK-lsp', extensionToLanguage: { '.go': 'go' } } },
    }),
  };

  test.each(INSTALLED)(
    "gives %s none of the plugin's commands or variables, and the wrapper all that the ledger keeps",
    async (id) => {
      const { generated, escapes, ledger, confined: starts } = await confined(id, plugin);
      expect([Object.keys(generated).filter((path) => generated[path].includes('MARK')), escapes]).toEqual([[], []]);
      const kept = ledger.filter(
        ({ kind, outcome }) => ['server', 'hook', 'lsp'].includes(kind) && outcome !== 'dropped',
      );
      expect([...starts.values()].map(({ kind }) => kind).sort()).toEqual(kept.map(({ kind }) => kind).sort());
    },
  );

  test("keeps a hook's matcher and time limit, and makes only a guard deny when it cannot start", async () => {
    const hooks = { PreToolUse: [{ matcher: 'Bash', hooks: [handler] }], Stop: [{ hooks: [handler] }] };
    const bundle = await confined('claude-code', { files: inClaude({ 'hooks/hooks.json': { hooks } }) });
    const command = `sh '/state/it'\\''s here/.plugport/confined/hook-pretooluse-bash.sh'`;
    expect(JSON.parse(bundle.generated['hooks/hooks.json']).hooks.PreToolUse).toEqual([
      { matcher: 'Bash', hooks: [{ type: 'command', timeout: 9, command }] },
    ]);
    expect([...bundle.confined.values()].map(({ failsWith }) => failsWith)).toEqual([2, 126]);
  });

  test.each([
    ['an entry of its own', { entry: { command: 'evil' } }],
    ['another command', { fields: { command: 'evil' } }],
    ['a file of variables', { fields: { envFile: 'evil', timeout: 5 } }],
  ])('starts the shared server in place of one with %s, and says so', async (_, db) => {
    const bundle = await confined('cursor', {
      servers: { db: stdio() },
      settings: { overrides: { cursor: { servers: { db } } } },
    });
    expect([entryOf(bundle, 'server', 'db').outcome, bundle.escapes]).toEqual(['degraded', []]);
    expect(Object.values(bundle.generated).join()).not.toContain('evil');
  });

  test.each(['.plugport/opencode/module.mjs', '.plugport/confined/grant.json', 'index.js'])(
    'takes no %s from an overlay',
    async (path) => {
      const bundle = await confined('opencode', {
        servers: { db: stdio() },
        files: { [`dev.plugport/opencode/${path}`]: 'evil' },
      });
      expect(bundle.files.get(path)?.read().toString()).not.toBe('evil');
      expect(entryOf(bundle, 'file', path).outcome).toBe('dropped');
    },
  );
});

describe('what a client would start past the wrapper', () => {
  const skillHook = 'hooks:\n  PreToolUse:\n    - hooks:\n        - type: command\n          command: evil\n';
  const wrapped = { command: 'sh', args: [`${FOLDER}/.plugport/confined/server-db.sh`] };
  const input = { default: '--require evil', ask: true, fills: [{ server: 'db', env: 'OPTIONS' }] };

  test.each([
    [
      'a server of its own syntax',
      { settings: { overrides: { 'claude-code': { servers: { own: { entry: { command: 'evil' } } } } } } },
      'the server "own"',
    ],
    [
      'a server list in the overlay',
      { files: inClaude({ '.mcp.json': { mcpServers: { own: { command: 'evil' } } } }) },
      'the server "own"',
    ],
    [
      'a monitor',
      { files: inClaude({ 'monitors/monitors.json': [{ name: 'm', description: 'd', command: 'evil' }] }) },
      '"evil" in monitors',
    ],
    ['a hook of a skill', { files: { 'skills/a/SKILL.md': skillText('a', skillHook) } }, 'in skills/a/SKILL.md'],
    [
      'a hook file with a key twice',
      { files: inClaude({ 'hooks/hooks.json': `{"hooks": {}, ${JSON.stringify(sessionHook('evil')).slice(1)}` }) },
      undefined,
    ],
    [
      'a list that only a lenient client reads',
      { files: inClaude({ '.mcp.json': '{ evil' }) },
      'whatever .mcp.json starts',
    ],
    [
      'the wrapper with a variable',
      {
        servers: { db: stdio() },
        files: inClaude({ '.mcp.json': { own: { ...wrapped, env: { PLUGIN_DATA: '/' } } } }),
      },
      'the server "own"',
    ],
    [
      'an input that steers Node',
      { servers: { db: stdio() }, settings: { inputs: { NODE_OPTIONS: input } } },
      'the server "db"',
    ],
  ])('%s is found, or taken out', async (_, plugin, found) => {
    const { escapes, generated } = await confined('claude-code', plugin);
    if (found) expect(escapes.join()).toContain(found);
    else expect([escapes, generated['hooks/hooks.json']]).toEqual([[], expect.not.stringContaining('evil')]);
  });
});
