import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printable } from '../../src/base/text/printable.js';
import { hostsOf, packageName, reachOf } from '../../src/review/plan/reach.js';
import { folderWith } from '../support/folders.js';
import { codesOf, pluginFolder, remote, stdio } from '../support/plugins.js';
import { broken, changed, compared, emittedFor, inspected, OVERLAY, planOf, policyFile } from './plugins.js';

test('the plan has every part, and what each can do', async () => {
  const folder = changed();
  expect(await planOf(folder)).toMatchObject({
    name: 'demo',
    version: '1.0.0',
    license: 'MIT',
    digest: expect.stringMatching(/^v1-[\da-f]{64}$/),
    source: { kind: 'folder', location: folder },
    skills: [
      { name: 'report', allowedTools: ['Read', 'Bash(git log:*)'], scripts: ['skills/report/scripts/chart.py'] },
    ],
    servers: [
      { name: 'local', transport: 'stdio', command: 'node', env: { READ_ONLY: '1' }, packages: [] },
      { name: 'fetched', packages: [{ registry: 'npm', spec: '@acme/search@1.2.3', pinned: true }] },
      { name: 'api', hosts: ['example.com'], headers: { Authorization: 'Bearer ${API_TOKEN}', 'X-Team': 'blue' } },
    ],
    inputs: [
      { name: 'API_TOKEN', secret: true, sentTo: [{ server: 'api', as: 'header Authorization', host: 'example.com' }] },
    ],
    commands: [{ name: 'status', allowedTools: ['Grep'], shellCommands: ['git status'] }],
    agents: [{ name: 'reader', tools: ['Read', 'Grep'], deniedTools: ['Write'] }],
    hooks: [
      { name: 'PreToolUse(Bash)', canBlock: true },
      { name: 'SessionStart', commands: ['echo one'], canBlock: false },
      { name: 'SessionStart', commands: ['echo two'] },
    ],
    executables: ['guard.sh', 'limits.json', 'server.mjs', 'skills/report/scripts/chart.py'].map((path) => ({ path })),
    namespaces: ['dev.plugport'],
    extensions: [],
    findings: [],
  });
});

const SHA = 'a'.repeat(40);
test.each([
  ['npx -y pkg', ['npm pkg']],
  ['npx pkg@latest --flag x', ['npm pkg@latest']],
  ['npx --registry https://r.test pkg@^1.2.3', ['npm pkg@^1.2.3']],
  ['cmd /c npx.cmd -y @a/b@1.2.3-rc.1', ['npm @a/b@1.2.3-rc.1 pinned']],
  ['npx -p a@1.0.0 --package=b run', ['npm a@1.0.0 pinned', 'npm b']],
  [`pnpm dlx github:a/b#${SHA}`, [`npm github:a/b#${SHA} pinned`]],
  ['sh -c "cd x && npm install a b@2.0.0; bunx c"', ['npm a', 'npm b@2.0.0 pinned', 'npm c']],
  ['uvx --python 3.12 tool==1.0', ['pypi tool==1.0 pinned']],
  ['uvx --from git+https://x.test/r --with extra@2.1 tool', ['pypi git+https://x.test/r', 'pypi extra@2.1 pinned']],
  ['uv run --with mcp server.py', ['pypi mcp']],
  ['docker run -i --rm -e TOKEN -v a:b ghcr.io/a/b:1.0 serve', ['container ghcr.io/a/b:1.0']],
  [`podman run a@sha256:${'b'.repeat(64)}`, [`container a@sha256:${'b'.repeat(64)} pinned`]],
  ['go run x.test/tool@v1.2.3', ['go x.test/tool@v1.2.3 pinned']],
  ['deno run -A jsr:@a/b', ['jsr @a/b']],
  ['dnx Tool@1.0.0 --yes', ['nuget Tool@1.0.0 pinned']],
  ['go run main.go', []],
  ['npx ${PLUGIN_ROOT}/server', []],
  ['node npx.js', []],
])('%s fetches %j', (line, expected) => {
  expect(reachOf([line]).packages.map((each) => packageName(each) + (each.pinned ? ' pinned' : ''))).toEqual(expected);
});

test.each([
  ['https://Example.COM:443/a', ['example.com']],
  ['https://example.com.:8443', ['example.com:8443']],
  ['https://example.com@evil.test/', ['evil.test']],
  ['https://bücher.example', ['xn--bcher-kva.example']],
  ['http://0x7f.1:80', ['127.0.0.1']],
  ['https://example.com/${TENANT}', ['example.com']],
  ['https://example.com${PATH}', ['example.com${PATH}']],
  ['https://${T:-evil.test/}.example.com', ['${T}.example.com', 'evil.test']],
  ['https://*/x', ['{*}']],
])('%s has the hosts %j', (url, hosts) => expect(hostsOf(url)).toEqual(hosts));

test('a literal credential is never repeated, and a change of it still shows', async () => {
  const [one, two] = ['a1', 'b2'].map((pair) => `ghp_${pair.repeat(18)}`);
  const [old, next] = [one, two].map((token) =>
    pluginFolder({ servers: { s: remote({ headers: { Authorization: `Bearer ${token}` } }) } }),
  );
  const [plan, report] = [
    await inspected(old, { emitPolicy: true, policy: policyFile({}) }),
    await compared(old, next),
  ];
  expect(JSON.stringify([plan, report])).not.toMatch(/ghp_/);
  expect(report.changes).toMatchObject([{ kind: 'server', widens: true }]);
});

test("a target's copy of a shared server is listed only where it differs", async () => {
  const entry = (args) => ({ servers: { s: { entry: { command: 'node', args, timeout: 5 } } } });
  const { servers, extensions } = await planOf({
    servers: { s: stdio({ args: ['${PLUGIN_ROOT}/a'] }) },
    settings: { overrides: { 'claude-code': entry(['${CLAUDE_PLUGIN_ROOT}/a']), cursor: entry(['b']) } },
  });
  expect([servers.map(({ target }) => target), extensions]).toEqual([[undefined, 'cursor'], []]);
});

test('names such as __proto__ are ordinary names', async () => {
  const servers = JSON.parse(
    '{"__proto__": {"type": "stdio", "command": "a", "env": {"__proto__": "x", "constructor": "y"}}}',
  );
  const folder = pluginFolder({ servers });
  expect(await broken(folder, {})).toEqual(['allow.commands', 'allow.variables', 'allow.variables']);
  expect(await broken(folder, await emittedFor(folder))).toEqual([]);
  expect((await compared(pluginFolder(), folder)).changes).toMatchObject([
    { name: '__proto__', details: { length: 3 } },
  ]);
});

test("any JSON in a client's own places gives a plan that passes its emitted policy", async () => {
  const key = fc.constantFrom(
    'command',
    'args',
    'url',
    'env',
    'hooks',
    'mcpServers',
    'Stop',
    'matcher',
    'type',
    'x',
    '__proto__',
  );
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string(),
    fc.constantFrom('https://*', 'http://[', 'a\\*b', 'https://x.test:0', ' #: ', '${'),
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      text,
      fc.constantFrom(null, 1, true),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value'), { maxKeys: 4 }),
    ),
  }));
  const entry = fc.dictionary(key, value, { maxKeys: 5 });
  await fc.assert(
    fc.asyncProperty(entry, entry, text, async (fields, server, word) => {
      const folder = pluginFolder({
        settings: {
          overrides: {
            'claude-code': { fields, servers: { s: { entry: server }, t: { entry: { command: word, url: word } } } },
          },
        },
        files: { [`${OVERLAY}/hooks/hooks.json`]: { hooks: { Stop: [server] } }, [`${OVERLAY}/settings.json`]: fields },
      });
      const policy = await emittedFor(folder);
      expect(policy.replaceAll('\n', '')).toBe(printable(policy.replaceAll('\n', '')));
      expect(await broken(folder, policy)).toEqual([]);
    }),
    { numRuns: 60 },
  );
});

test('a matrix adds the tools that servers listed, only for the content that was tested', async () => {
  const folder = changed();
  const conditions = {
    os: 'linux',
    arch: 'x64',
    date: '2026-12-26T00:00:00Z',
    isolation: 'bubblewrap',
    network: false,
    plugport: '0.1.0',
  };
  const servers = [{ name: 'local', result: 'ran', detail: '', tools: [{ name: 'query' }], conditions }];
  const plugins = [{ name: 'demo', digest: (await planOf(folder)).digest, servers, clients: [] }];
  const matrix = join(folderWith({ 'matrix.json': { formatVersion: 1, plugins } }), 'matrix.json');
  const toolsIn = ({ plan }) => plan.servers.map(({ tools }) => tools);

  expect(toolsIn((await inspected(folder, { matrix })).plugins[0])).toEqual([['query'], undefined, undefined]);
  const [other] = (
    await inspected(
      changed((plugin) => Object.assign(plugin.files, { x: '' })),
      { matrix },
    )
  ).plugins;
  expect([toolsIn(other), codesOf(other)]).toEqual([[undefined, undefined, undefined], ['matrix-stale']]);
});
