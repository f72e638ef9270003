import { expect, test } from 'vitest';
import { SERVERS_SCHEMA } from '../../src/model/standard.js';
import { Link } from '../support/folders.js';
import { checked } from '../support/library.js';
import { remote, stdio } from '../support/plugins.js';

test.each([
  [{ command: 'node' }, 'server-invalid'],
  [remote({ type: 'http' }), 'server-invalid'],
  [stdio({ timeout: 5 }), 'server-invalid'],
  [stdio({ env: { PORT: 80 } }), 'server-invalid'],
  [null, 'server-invalid'],
  ...['node x.js', '/bin/sh', 'bin/x', './../x', '${PLUGIN_ROOT}/x', './out/x'].map((command) => [
    stdio({ command }),
    'server-command',
  ]),
  ...['.', '/tmp', './..', './out', '${PLUGIN_DATA}/..', '${PLUGIN_DATA}/..\\x', '${PLUGIN_ROOT}x'].map((cwd) => [
    stdio({ cwd }),
    'server-cwd',
  ]),
  [stdio({ env: { PLUGIN_DATA: 'x' } }), 'server-reserved-env'],
  ...['http://example.com', 'http://0.0.0.0', '//a/b', 'https://u@a', 'https://a/#', 'https:a', 'ws://a'].map((url) => [
    remote({ url }),
    'server-url',
  ]),
  ...[{ A: '1', a: '2' }, { 'a b': '1' }, { A: 'x\r\ny' }].map((headers) => [remote({ headers }), 'server-header']),
])('%j is skipped alone', async (bad, code) => {
  const plugin = await checked({
    servers: { bad, good: remote() },
    settings: { exclude: ['out'] },
    files: { out: new Link('..') },
  });
  expect(plugin).toMatchObject({ servers: ['good'], diagnostics: [{ code, file: 'mcp.json' }] });
});

test.each([
  stdio({ cwd: '${PLUGIN_DATA}/new', args: [''] }),
  stdio({ cwd: '${PLUGIN_ROOT}' }),
  ...['http://localhost:3000/mcp', 'http://127.0.0.2', 'http://[::1]:1/?a=b'].map((url) => remote({ url })),
  remote({ type: 'sse' }),
])('%j loads quietly', async (server) => {
  expect(await checked({ servers: { server } })).toMatchObject({ servers: ['server'], diagnostics: [] });
});

test.each([
  ['{', 'json-syntax'],
  [{ mcpServers: { s: remote() } }, 'schema-unsupported'],
  [{ $schema: SERVERS_SCHEMA, mcpServers: { s: remote() }, more: 1 }, 'mcp-invalid'],
  [{ $schema: SERVERS_SCHEMA, mcpServers: [] }, 'mcp-invalid'],
])('a bad mcp.json (%#) disables the servers and leaves the skills', async (content, code) => {
  const plugin = await checked({ skills: ['a'], files: { 'mcp.json': content } });
  expect(plugin).toMatchObject({ skills: ['a'], servers: [], diagnostics: [{ code }] });
});
