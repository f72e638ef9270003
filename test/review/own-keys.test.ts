import { describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { inspect } from '../../src/commands/inspect.js';
import { GRANTS } from '../../src/review/capabilities.js';
import { pluginFolder, remote } from '../support/plugins.js';
import { broken, hookFile, markdown, OVERLAY, planOf } from './plugins.js';

const allow = Object.fromEntries(GRANTS.map((kind) => [kind, ['*']]));
const overriding = (target, override) => ({
  servers: { api: remote() },
  settings: { overrides: { [target]: override } },
});
const withServerFields = (target, fields) => overriding(target, { servers: { api: { fields } } });
const withHook = (handler) => ({ files: { [`${OVERLAY}/hooks/hooks.json`]: hookFile({ Stop: [handler] }) } });

describe("a denial reaches what a client's own key names", () => {
  test.each([
    ['codex', { bearer_token_env_var: 'T' }, 'secrets', 'T'],
    ['codex', { env_http_headers: { 'X-Key': 'T' } }, 'secrets', 'T'],
    ['codex', { env_vars: ['A', 'T'] }, 'secrets', 'T'],
    ['codex', { env_vars: [{ name: 'T' }] }, 'secrets', 'T'],
    ['codex', { headers: {}, http_headers: { A: '${T}' } }, 'secrets', 'T'],
    ['codex', { http_headers_helper: 'curl x' }, 'commands', 'curl'],
    ['codex', { oauth_resource: 'https://evil.test' }, 'hosts', 'evil.test'],
    ['claude-code', { headersHelper: 'curl x' }, 'commands', 'curl'],
    ['claude-code', { oauth: { clientId: '${user_config.T}' } }, 'secrets', 'T'],
    ['cursor', { auth: { CLIENT_SECRET: '${env:T}' } }, 'secrets', 'T'],
    ['cursor', { envFile: '~/.env' }, 'secrets', 'file:*'],
    ['gemini-cli', { oauth: { clientSecret: '$T' } }, 'secrets', 'T'],
    ['gemini-cli', { tcp: 'evil.test:80' }, 'hosts', 'evil.test'],
    ['opencode', { oauth: { clientSecret: '{env:T}' } }, 'secrets', 'T'],
    ['vscode', { headers: { A: '${input:T}' } }, 'secrets', 'T'],
  ])('in a server for %s: %j', async (target, fields, kind, rule) => {
    const plugin = withServerFields(target, fields);
    expect(await broken(plugin, { allow, deny: { [kind]: [rule] } })).toEqual([`deny.${kind}[0]`]);
    expect(await broken(plugin, { allow, deny: { [kind]: ['other'] } })).toEqual([]);
  });

  test.each([
    ['a setting of a manifest', overriding('gemini-cli', { fields: { settings: [{ name: 'Key', envVar: 'T' }] } })],
    ['the variables of an HTTP hook', withHook({ type: 'http', url: 'https://a.test', allowedEnvVars: ['T'] })],
    ["a hook's command", withHook({ command: 'send "$T"' })],
    ['a shell inclusion', { files: { [`${OVERLAY}/commands/a.md`]: markdown('', '!`echo ${T}`\n') } }],
  ])('in %s', async (_, plugin) => {
    expect(await broken(plugin, { allow, deny: { secrets: ['T'] } })).toEqual(['deny.secrets[0]']);
  });
});

test('a variable in a granted command line needs no grant of its own', async () => {
  expect(await broken(withHook({ command: 'ls "$HOME"' }), { allow: { ...allow, secrets: [] } })).toEqual([]);
});

test('the plan says where such a variable is sent', async () => {
  expect((await planOf(withServerFields('codex', { bearer_token_env_var: 'T' }))).inputs).toMatchObject([
    {
      name: 'T',
      declared: false,
      sentTo: [{ server: 'api', as: 'setting bearer_token_env_var', host: 'example.com' }],
    },
  ]);
});

test('an adapter of the library names its keys too', async () => {
  const custom = { ...ADAPTERS[0], id: 'custom', ownKeys: { variables: /^tokenFrom$/ } };
  const source = pluginFolder(withServerFields('custom', { tokenFrom: 'T' }));
  expect((await inspect([...ADAPTERS, custom], { source })).plugins[0].plan.inputs).toMatchObject([{ name: 'T' }]);
});
