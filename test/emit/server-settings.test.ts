import { describe, expect, test } from 'vitest';
import { built, checked } from '../support/library.js';
import { entryOf, remote, stdio } from '../support/plugins.js';

const OAUTH = { clientId: 'acme-app', scopes: ['read', 'write'] };

describe('startInProject', () => {
  const plugin = (server) => ({
    servers: { lint: server },
    settings: { startInProject: ['lint'] },
    files: { 'lint.mjs': '' },
  });
  const [fetched, bundled] = [
    stdio({ command: 'npx', args: ['-y', 'lint@1.0.0', '.'] }),
    stdio({ args: ['${PLUGIN_ROOT}/lint.mjs'] }),
  ];
  const outcomeIn = async (target, server) => entryOf(await built(target, plugin(server)), 'server', 'lint');

  test.each(['claude-code', 'gemini-cli', 'qwen-code', 'opencode'])('is translated for %s', async (target) => {
    for (const server of [fetched, bundled]) expect((await outcomeIn(target, server)).outcome).toBe('translated');
  });

  test('is translated for Codex, unless the server needs the plugin too', async () => {
    const outcomes = [await outcomeIn('codex', fetched), await outcomeIn('codex', bundled)];
    expect(outcomes.map(({ outcome }) => outcome)).toEqual(['translated', 'degraded']);
  });

  test.each(['vscode', 'cursor', 'kiro', 'openclaw', 'portable'])('is a loss in %s', async (target) => {
    expect(await outcomeIn(target, fetched)).toMatchObject({
      outcome: 'degraded',
      reason: expect.stringContaining("not in the user's project"),
    });
  });

  test('draws a warning for a script with a relative path', async () => {
    const { diagnostics } = await checked(plugin(stdio({ args: ['./lint.mjs'] })));
    expect(diagnostics).toMatchObject([{ code: 'path-from-project', hint: 'Write ${PLUGIN_ROOT}/lint.mjs.' }]);
  });

  test("yields to a target's own setting", async () => {
    const settings = { startInProject: ['lint'], overrides: { kiro: { servers: { lint: { startIn: 'plugin' } } } } };
    expect(entryOf(await built('kiro', { ...plugin(fetched), settings }), 'server', 'lint').outcome).toBe('kept');
  });

  test.each(['${workspaceFolder}', '${CLAUDE_PROJECT_DIR}'])('is the hint for %s', async (placeholder) => {
    const { diagnostics } = await checked({ servers: { lint: stdio({ command: 'lint', args: [placeholder] }) } });
    expect(diagnostics).toMatchObject([{ hint: expect.stringContaining('"startInProject": ["lint"]') }]);
  });
});

describe('oauth', () => {
  const plugin = { servers: { api: remote() }, settings: { oauth: { api: OAUTH } } };

  test.each([
    ['claude-code', '.claude-plugin/plugin.json', { oauth: { clientId: 'acme-app', scopes: 'read write' } }],
    ['codex', '.mcp.json', { oauth: { client_id: 'acme-app' }, scopes: OAUTH.scopes }],
    ['cursor', '.cursor-plugin/plugin.json', { auth: { CLIENT_ID: 'acme-app', scopes: OAUTH.scopes } }],
    ['gemini-cli', 'gemini-extension.json', { oauth: OAUTH }],
    ['qwen-code', 'qwen-extension.json', { oauth: OAUTH }],
  ])('is written in the fields of %s', async (target, file, fields) => {
    const bundle = await built(target, plugin, { strict: true });
    expect([bundle.ok, bundle.json(file).mcpServers.api]).toMatchObject([true, fields]);
  });

  test.each(['kiro', 'hermes', 'openclaw', 'portable'])('is a loss in %s', async (target) => {
    const { outcome, reason } = entryOf(await built(target, plugin), 'server', 'api');
    expect([outcome, reason]).toEqual(['degraded', expect.stringContaining('OAuth client id and scopes')]);
  });

  test("is named as the remedy for one client's own field, which it then covers", async () => {
    const overrides = { 'claude-code': { servers: { api: { fields: { oauth: { clientId: 'for-claude' } } } } } };
    const entry = async (settings) => entryOf(await built('gemini-cli', { ...plugin, settings }), 'server', 'api');
    expect((await entry({ overrides })).reason).toContain('The "oauth" setting');
    expect((await entry({ overrides, ...plugin.settings })).outcome).toBe('translated');
  });
});

test.each([
  [{ startInProject: ['lnt'] }, 'no server of the plugin', 'Did you mean "lint"?'],
  [{ startInProject: ['api'] }, 'not a local server'],
  [{ startInProject: ['placed'] }, '"cwd" of its own'],
  [{ oauth: { lint: OAUTH } }, 'not a remote server'],
  [{ oauth: { api: { ...OAUTH, clientSecret: 'x' } } }, 'clientSecret'],
  [{ oauth: { api: { clientId: '${HOME}' } } }, 'clientId'],
])('%j is an error', async (settings, cause, hint = '') => {
  const servers = { lint: stdio({ command: 'lint' }), placed: stdio({ command: 'lint', cwd: './' }), api: remote() };
  const { diagnostics } = await checked({ servers, settings });
  const expected = {
    code: 'settings-invalid',
    message: expect.stringContaining(cause),
    hint: expect.stringContaining(hint),
  };
  expect(diagnostics).toMatchObject([expected]);
});
