import { isAbsolute, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { listedFor } from '../../../src/trial/probe/listing.js';
import { newFolder } from '../../support/folders.js';
import { clientIds } from '../harness.js';
import { readReport, reportingServer, writeReportingPlugin } from '../reporting-plugin.js';
import { Session } from './session.js';

const AMBIENT = { OTHER: 'from the environment' };
const AWKWARD_ARGS = ['two words', `"double" and 'single'`, '', 'back\\slash; `true` *'];
/** Pi would run this. */
const COMMAND = '!echo text';
const LITERALS = ['${OTHER}', '$OTHER'];

// A literal placeholder may call for a launcher, so each way to start is also tried without one.
const STDIO_CASES = ['node', 'script'].flatMap((runtime) => [
  { id: `${runtime}-root`, runtime, literals: [] },
  { id: `${runtime}-given`, runtime, literals: [], cwd: './work dir' },
  { id: `${runtime}-root-literal`, runtime, literals: LITERALS },
  { id: `${runtime}-given-literal`, runtime, literals: LITERALS, cwd: './work dir' },
  { id: `${runtime}-data`, runtime, literals: [], cwd: '${PLUGIN_DATA}' },
]);

const BROKEN = { id: 'broken' };
const HTTP = { id: 'http', type: 'streamable-http', header: 'X-Team', value: `${COMMAND} of the team` };
const LITERAL_HEADER = { id: 'literal', type: 'streamable-http', header: 'X-Template', value: 'a ${OTHER} b' };
const AUTHORIZATION = { id: 'auth', type: 'streamable-http', header: 'Authorization', value: 'Bearer dummy' };
const SSE = { id: 'sse', type: 'sse', header: 'X-Team', value: 'red team' };

// Some clients keep the last two only in a layout of their own. Elsewhere the second plugin proves all of the first.
const PLUGINS = [
  { name: 'acme.plain', skill: 'plain-greeting', prefix: 'p', mayBeLost: [LITERAL_HEADER] },
  { name: 'acme.demanding', skill: 'demanding-greeting', prefix: 'd', mayBeLost: [LITERAL_HEADER, AUTHORIZATION, SSE] },
];
const CLIENTS_WITH_TWO_LAYOUTS = ['codex', 'qwen-code'];

/** Server names are global in several clients. */
const serverName = (plugin, { id }) => `${plugin.prefix}-${id}`;

function localServers(plugin, reports) {
  const stdio = STDIO_CASES.map((each) => {
    const { runtime, literals, cwd } = each;
    const name = serverName(plugin, each);
    const args = [...AWKWARD_ARGS, '--root=${PLUGIN_ROOT}', '--data=${PLUGIN_DATA}', ...literals];
    const env = { PATHS: '${PLUGIN_ROOT} and ${PLUGIN_DATA}', TEXT: [COMMAND, ...literals].join(' ') };
    return [name, reportingServer({ runtime, args, env, cwd, reportFile: join(reports, name) })];
  });
  const broken = [serverName(plugin, BROKEN), { type: 'stdio', command: 'node', args: ['-e', 'process.exit(3)'] }];
  return Object.fromEntries([...stdio, broken]);
}

function remoteServers(plugin, origin) {
  const remote = [HTTP, ...plugin.mayBeLost].map((each) => {
    const name = serverName(plugin, each);
    const url = `${origin}/${each === SSE ? 'sse' : 'http'}/${name}`;
    return [name, { type: each.type, url, headers: { [each.header]: each.value } }];
  });
  return Object.fromEntries(remote);
}

const hasTwoLayouts = ({ id }) => CLIENTS_WITH_TWO_LAYOUTS.includes(id);
const loadedIn = (session) => (hasTwoLayouts(session) ? PLUGINS : PLUGINS.slice(1));

/** Brings the plugins to a session, with their remote servers and those that `moreFor` gives. */
function bring(session, moreFor = () => ({})) {
  session.guests.push({
    env: AMBIENT,
    async write(folder, origin) {
      for (const plugin of PLUGINS) {
        const servers = { ...moreFor(plugin), ...remoteServers(plugin, origin) };
        await writeReportingPlugin(join(folder, plugin.name), { ...plugin, servers });
      }
      return loadedIn(session).map(({ name }) => name);
    },
  });

  test('the plugins differ in layout only where both are loaded', () => {
    const [plain, demanding] = PLUGINS.map(({ name }) => session.bundle(name).mode);
    const portable = expect.stringMatching(/native|patched/);
    expect([plain, demanding]).toEqual(hasTwoLayouts(session) ? [portable, 'translated'] : [plain, plain]);
  });
}

/** What the client and the ledger say of one plugin. */
function accountsOf(session, plugin) {
  const listing = (name) => listedFor(plugin.name, session.observation.servers).find((each) => each.name === name);
  const entry = (kind, name) =>
    session.bundle(plugin.name).ledger.find((each) => each.kind === kind && each.name === name);
  function expectWorking(name) {
    expect(listing(name), listing(name)?.error).toMatchObject({ status: 'connected', tools: ['say_hello'] });
    const { outcome, reason = '' } = entry('server', name);
    // The probe has added what only an install adds.
    expect(outcome, reason).toBeOneOf(reason.includes('`plugport install`') ? ['degraded'] : ['kept', 'translated']);
  }
  return { listing, entry, expectWorking };
}

function testLocalServers(session, reports) {
  describe.each(loadedIn(session))('$name', (plugin) => {
    const { listing, entry, expectWorking } = accountsOf(session, plugin);

    test('shows its skill', () => {
      expect(listedFor(plugin.name, session.observation.skills).map(({ name }) => name)).toContain(plugin.skill);
      expect(entry('skill', plugin.skill).outcome).toBeOneOf(['kept', 'translated']);
    });

    test.each(STDIO_CASES)('starts $id as the standard says', async (each) => {
      const name = serverName(plugin, each);
      expectWorking(name);

      const { cwd, args, env, ownFolder, rootFolder, dataFolder } = await readReport(join(reports, name));
      expect([env.PLUGIN_ROOT, env.PLUGIN_DATA]).toSatisfy((paths) => paths.every(isAbsolute));
      expect(rootFolder).toBe(ownFolder);
      expect(dataFolder, 'the data folder exists').toBeDefined();
      expect(dataFolder.startsWith(ownFolder), 'an update would delete the data').toBe(false);
      expect(cwd).toBe(each.cwd === '${PLUGIN_DATA}' ? dataFolder : join(ownFolder, each.cwd ?? '.'));
      expect(args).toEqual([
        ...AWKWARD_ARGS,
        `--root=${env.PLUGIN_ROOT}`,
        `--data=${env.PLUGIN_DATA}`,
        ...each.literals,
      ]);
      expect(env.PATHS).toBe(`${env.PLUGIN_ROOT} and ${env.PLUGIN_DATA}`);
      expect(env.TEXT).toBe([COMMAND, ...each.literals].join(' '));
    });

    test('gives all its servers one data folder', async () => {
      const starts = STDIO_CASES.map((each) => readReport(join(reports, serverName(plugin, each))));
      const folders = new Set((await Promise.all(starts)).map((report) => report?.dataFolder));
      expect([...folders]).toEqual([expect.any(String)]);
    });

    test('reports a server that exits as failed', () => {
      expect(listing(serverName(plugin, BROKEN))).toMatchObject({ status: 'failed', tools: [] });
    });
  });
}

function testRemoteServers(session) {
  describe.each(loadedIn(session))('$name', (plugin) => {
    const { listing, entry, expectWorking } = accountsOf(session, plugin);
    const arrived = (remote) => session.headers.get(serverName(plugin, remote))?.[remote.header.toLowerCase()];

    test('reaches streamable HTTP with its header', () => {
      expectWorking(serverName(plugin, HTTP));
      expect(arrived(HTTP)).toBe(HTTP.value);
    });

    test.each(plugin.mayBeLost)('does with $id what the ledger says', (remote) => {
      const name = serverName(plugin, remote);
      const { outcome, reason } = entry('server', name);
      if (outcome === 'dropped') {
        expect(listing(name), reason).toBeUndefined();
      } else if (outcome === 'degraded') {
        expect(listing(name), reason).toMatchObject({ status: 'connected' });
        expect(arrived(remote), reason).not.toBe(remote.value);
      } else {
        expectWorking(name);
        expect(arrived(remote)).toBe(remote.value);
      }
    });
  });
}

function declare(session) {
  const reports = newFolder();
  bring(session, (plugin) => localServers(plugin, reports));
  testLocalServers(session, reports);
  if (session.id !== 'qwen-code') return testRemoteServers(session);

  // It gives a remote server five seconds, which the start of twenty local ones can use up.
  describe('with no local servers', () => {
    const quiet = new Session(session.id);
    beforeAll(() => quiet.run());
    bring(quiet);
    testRemoteServers(quiet);
  });
}

export const servers = { clients: clientIds, declare };
