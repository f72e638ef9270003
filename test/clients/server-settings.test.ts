import { describe, expect, test, vi } from 'vitest';
import { withSession } from '../../adapters/copilot-cli/turn.js';
import { announcement } from '../../src/adapter/probing.js';
import { serveOnLoopback } from '../../src/trial/probe/loopback-server.js';
import { takeTurn } from '../../src/trial/turn/turn.js';
import { projectRoot, textIn } from '../support/folders.js';
import { entryOf, pluginFolder, remote, stdio } from '../support/plugins.js';
import {
  affordable,
  atTerminal,
  buildFor,
  describeClient,
  describeIsolated,
  inSandbox,
  plugport,
  probeOf,
} from './harness.js';

/** It notes where it starts, and is no server. */
const NOTE = `require('fs').writeFileSync(require('os').homedir() + '/started-' + process.argv.at(-1), process.cwd())`;

describe.concurrent('startInProject', () => {
  const clients = [
    ...affordable([
      'vscode',
      'openclaw',
      'opencode',
      'qwen-code',
      'gemini-cli',
      'cline',
      'pi',
      'kimi-code',
      'kilo',
      'droid',
    ]),
    'copilot-cli',
    'codex',
    'claude-code',
  ];
  for (const id of clients) {
    describeClient(id, () => {
      test('a server starts in the project exactly where the ledger says so', async () => {
        const servers = {
          plain: stdio({ args: ['-e', NOTE, 'plain'] }),
          bundled: stdio({ args: ['${PLUGIN_ROOT}/note.cjs', 'bundled'] }),
        };
        const source = pluginFolder({
          servers,
          settings: { startInProject: ['plain', 'bundled'] },
          files: { 'note.cjs': NOTE },
        });
        const [[bundle], probe] = [await buildFor(id, source), await probeOf(id)];
        await inSandbox(async (sandbox) => {
          await probe.add(sandbox, [bundle]);
          await takeTurn(probe.turn, sandbox, { prompt: 'Hello.', needsServers: true });
          for (const name of Object.keys(servers)) {
            // The probe has added what only an install adds.
            const { outcome, reason } = entryOf(bundle, 'server', name);
            const isPromised = outcome !== 'degraded' || reason.includes('`plugport install`');
            expect([name, textIn(sandbox.home, `started-${name}`) === sandbox.project]).toEqual([name, isPromised]);
          }
        });
      });
    });
  }
});

/** A server that wants a login, and registers no client by itself. */
async function guardedServer() {
  const server = await serveOnLoopback((request, response) => {
    const { origin } = server;
    const endpoints = { authorization_endpoint: `${origin}/authorize`, token_endpoint: `${origin}/token` };
    const document = request.url.includes('oauth-protected-resource')
      ? { resource: `${origin}/mcp`, authorization_servers: [origin] }
      : request.url.includes('oauth-authorization-server') && {
          issuer: origin,
          ...endpoints,
          response_types_supported: ['code'],
          code_challenge_methods_supported: ['S256'],
        };
    if (document)
      return void response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(document));
    response
      .writeHead(401, {
        'www-authenticate': `Bearer resource_metadata="${origin}/.well-known/oauth-protected-resource"`,
      })
      .end();
  });
  return server;
}

const printedBy = (words) => (sandbox) => announcement(sandbox.start(words), /(http:[\w/.:]+\/authorize\?[!-~]+)/);

/** Each gives the address that the client would open for its user. */
const LOGINS = {
  'claude-code': printedBy(atTerminal('claude', 'mcp', 'login', 'plugin:demo:api', '--no-browser')),
  codex: printedBy(['codex', 'mcp', 'login', 'api']),
  opencode: printedBy(['opencode', 'mcp', 'auth', 'demo-api']),
  'copilot-cli': (sandbox) =>
    withSession(sandbox, 'http://127.0.0.1:9', async (call) => {
      await call('mcp.list');
      return (await call('mcp.oauth.login', { serverName: 'api' })).authorizationUrl;
    }),
};

describe.concurrent('oauth', () => {
  for (const [id, login] of Object.entries(LOGINS)) {
    describeClient(id, () => {
      test('the login asks with the client id and the scopes', async () => {
        const { origin, close } = await guardedServer();
        const settings = { oauth: { api: { clientId: 'acme-app', scopes: ['read', 'write'] } } };
        const source = pluginFolder({ servers: { api: remote({ url: `${origin}/mcp` }) }, settings });
        const [[bundle], probe] = [await buildFor(id, source), await probeOf(id)];
        await inSandbox(async (sandbox) => {
          await probe.add(sandbox, [bundle]);
          const { searchParams } = new URL(await login(sandbox));
          expect([searchParams.get('client_id'), searchParams.get('scope')]).toEqual(['acme-app', 'read write']);
          const redirect = searchParams
            .get('redirect_uri')
            .replace(/:(?!19876)\d+/, ':PORT')
            .replace(/(?<=callback\/).+/, 'ID');
          expect(textIn(projectRoot, 'docs/guides/real-server.md')).toContain(`\`${redirect}\``);
        }).finally(close);
      }, 30_000);
    });
  }
});

describeIsolated('a remote server that turns the test away', () => {
  const inputs = { KEY: { secret: true, fills: [{ server: 'api', header: 'X-Key' }] } };

  test.each([
    ['has failed if it was given its key', ['--env', 'KEY'], 'failed', 'refused the value of KEY'],
    ['is untested if it had none', [], 'untested', 'asks for a login'],
  ])('%s', async (_title, flags, result, said) => {
    const { origin, close } = await guardedServer();
    const source = pluginFolder({ servers: { api: remote({ url: `${origin}/mcp` }) }, settings: { inputs } });
    vi.stubEnv('KEY', 'dummy-key');
    const { matrix } = await plugport('test', source, '--no-clients', '--network', ...flags).finally(close);
    vi.unstubAllEnvs();
    expect(matrix.plugins[0].servers).toMatchObject([{ result, detail: expect.stringContaining(said) }]);
  });
});
