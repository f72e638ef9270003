import { expect, test } from 'vitest';
import { ADAPTERS } from '../../../adapters/index.js';
import { emit } from '../../../src/emit/emit.js';
import { mismatches } from '../../../src/trial/matrix/conformance/run.js';
import { Evidence } from '../../../src/trial/matrix/evidence.js';
import { memoryPlugin } from '../../../src/trial/matrix/memory-plugin.js';
import { judge } from '../../../src/trial/matrix/run/judge.js';
import { remote, stdio } from '../../support/plugins.js';

const TOOLS = [{ name: 'greet' }];
const WORKS = { run: { result: 'ran', detail: '', tools: TOOLS } };
const TOOLLESS = { run: { result: 'ran', detail: '', tools: [] } };
const BROKEN = { run: { result: 'failed', detail: 'It exited with 3.' } };
const OFFLINE = { run: { result: 'untested', detail: '' }, excuse: 'It needs --network.' };

/** The result of a plugin's one server, given how it did on its own and what the client reported. */
function verdict({
  target = 'codex',
  route = 'plugport',
  name = 'db',
  entry = stdio(),
  alone = WORKS,
  listed,
  breakdown,
  ...observed
}) {
  const { plugin } = memoryPlugin(ADAPTERS, 'demo', { [name]: entry }, {});
  const adapter = ADAPTERS.find(({ id }) => id === target);
  const standalone = [{ server: plugin.servers[0], ...alone }];
  const testCase = {
    route,
    adapter,
    plugin,
    bundle: emit(plugin, adapter, ADAPTERS),
    standalone,
    evidence: new Evidence({}),
  };
  const servers = listed ? [{ name: 'db', tools: [], ...listed }] : [];
  return judge(testCase, breakdown ?? { observation: { skills: [], servers, ...observed } })[0];
}

const connected = { status: 'connected', tools: ['greet'] };

test.each([
  ['tools are listed', 'ran', { listed: connected }],
  ['it has no tools and connects', 'ran', { alone: TOOLLESS, listed: { status: 'connected' } }],
  ['the bundle renamed it', 'ran', { name: 'my db', listed: { ...connected, name: 'my-db' } }],
  ['it connects and its tools are missing', 'loaded', { listed: { status: 'connected' } }],
  ['it needs the network', 'loaded', { alone: OFFLINE, listed: { status: 'failed' } }],
  ['it needs the network and is not even listed', 'failed', { alone: OFFLINE }],
  ['it never finishes starting', 'failed', { listed: { status: 'pending' } }],
  ['the listed one is of another plugin', 'failed', { listed: { ...connected, plugin: 'other' } }],
  ['the client refuses the package', 'failed', { route: 'native', breakdown: { failedTo: 'add', error: 'No.' } }],
  ['the native run is too slow', 'untested', { route: 'native', breakdown: { failedTo: 'finish', error: 'Late.' } }],
  ['the client could not show it', 'untested', { alone: TOOLLESS, seesOnlyTools: true }],
  ['the client lacks an optional transport', 'unsupported', { route: 'native', entry: remote({ type: 'sse' }) }],
  [
    'the client has no loader at all',
    'failed',
    { target: 'claude-code', route: 'native', entry: remote({ type: 'sse' }) },
  ],
])('when %s, a server is %s', (_when, result, situation) => {
  expect(verdict(situation).result).toBe(result);
});

test('a failure says whether the server or the client is the cause', () => {
  const listed = { status: 'failed', error: 'closed' };
  expect(verdict({ listed, alone: BROKEN }).detail).toBe(
    'Codex could not start it. It fails on its own too: it exited with 3.\nCodex said: closed',
  );
  expect(verdict({ listed }).detail).toContain('It runs on its own.');
});

test('a client that disagrees with its adapter, either way, is a mismatch', () => {
  const results = [
    { rule: 'a', result: 'kept', predicted: false },
    { rule: 'b', result: 'broken', detail: 'No.', predicted: true },
    { rule: 'c', result: 'broken', detail: 'No.', predicted: false },
    { rule: 'd', result: 'broken', detail: 'No.' },
  ];
  const found = mismatches({
    target: 'x',
    label: 'X',
    version: '1',
    routes: { native: { results }, plugport: { results: [] } },
  });
  expect(found.map(({ message }) => message)).toEqual([
    expect.stringContaining('keeps the rule "a"'),
    expect.stringContaining('breaks the rule "b"'),
  ]);
});
