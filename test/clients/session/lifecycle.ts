import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { listedFor } from '../../../src/trial/probe/listing.js';
import { startRemoteServer } from '../../../src/trial/probe/remote-server.js';
import { contentsOf, newFolder, pathsIn, textIn } from '../../support/folders.js';
import { clientIds, isAffordable } from '../harness.js';
import { succeedsIn } from '../installing.js';
import { readReport, reportingServer, writeReportingPlugin } from '../reporting-plugin.js';

const NAME = 'acme.notes';
const TWO_LAYOUTS = ['codex', 'qwen-code'];
const SETTINGS =
  /(?:^|\/)(?:settings\.json|config\.toml|known_marketplaces\.json|plugins\/installed\.json|openclaw\.json|\.\w+-extension-install\.json|plugins\/[^/]+\.js)$/;

/** These have no listing that starts nothing. */
const UNCONFIRMED = ['vscode', 'cline', 'kimi-code'];
const isEditor = (id) => id === 'vscode';
/** These take long to start, and read the same folder each time. */
const startsOnce = (id) => isEditor(id) || (id === 'openclaw' && !isAffordable(id));

/** Installs, updates, rolls back and uninstalls a plugin, and gives what each step led to. */
async function liveThrough(session, sandbox, { probe, addGuests }, remote) {
  const { id } = session;
  const [source, reportFile] = [join(newFolder(), 'source'), join(newFolder(), 'report')];
  const run = (...args) => succeedsIn(sandbox, id, args);
  const writeEdition = (edition, more = {}) => {
    const servers = { notebook: reportingServer({ runtime: 'node', reportFile, args: [edition] }), ...more };
    return writeReportingPlugin(source, { name: NAME, skill: 'take-note', servers });
  };
  async function start({ path }, guests = []) {
    rmSync(reportFile, { force: true });
    const plugin = { name: NAME, folder: resolve(sandbox.project, path), servers: ['notebook'], skills: ['take-note'] };
    const observation = await probe.observe(sandbox, [plugin, ...guests]);
    if (guests.length > 0) session.observation = observation;
    return { ...observation, report: await readReport(reportFile) };
  }
  const noteIn = ({ data }) => contentsOf(data).note;

  // What the client needs to run offline, and no plugin.
  await probe.add(sandbox, []);
  // Guests join the last start, which leaves the install a fresh home.
  const earlyGuests = startsOnce(id) ? await addGuests() : [];
  await writeEdition('first');
  // VS Code also reads Copilot CLI's folders, and must still load the plugin once.
  const installed = await run('install', source, '--yes', '--target', isEditor(id) ? `${id},copilot-cli` : id);
  installed.start = await start(installed, earlyGuests);
  writeFileSync(join(installed.data, 'note'), 'kept');

  // The version stays, and the header moves two clients to a layout of their own.
  const headers = { Authorization: 'Bearer dummy' };
  await writeEdition('second', { archive: { type: 'streamable-http', url: `${remote.origin}/http/archive`, headers } });
  const updated = await run('update', NAME, '--yes', '--allow-widening');
  updated.serversReached = remote.headers.size;
  if (!startsOnce(id)) updated.start = await start(updated);
  updated.note = noteIn(updated);

  rmSync(source, { recursive: true });
  const rolledBack = await run('rollback', NAME);
  if (!startsOnce(id)) rolledBack.start = await start(rolledBack, await addGuests());
  rolledBack.note = noteIn(rolledBack);

  const removed = await run('uninstall', NAME);
  removed.note = noteIn(rolledBack);
  removed.mentions = pathsIn(sandbox.home).filter(
    (path) => SETTINGS.test(path) && textIn(sandbox.home, path).includes('plugport/plugins'),
  );
  return { installed, updated, rolledBack, removed };
}

function expectRunning(edition, { start: { skills, servers, report }, data }) {
  expect(listedFor(NAME, skills).filter(({ name }) => name === 'take-note')).toHaveLength(1);
  expect(servers.filter(({ name }) => name === 'notebook')).toMatchObject([
    { status: 'connected', tools: ['say_hello'] },
  ]);
  expect(report).toMatchObject({ args: [edition], dataFolder: data });
}

function declare(session) {
  const { id } = session;
  const seen = {};
  session.host = async (sandbox, tools) => {
    const remote = await startRemoteServer();
    Object.assign(seen, await liveThrough(session, sandbox, tools, remote).finally(remote.close));
  };

  test('an installed plugin runs', () => {
    expect(seen.installed.status).toBe(UNCONFIRMED.includes(id) ? 'placed' : 'installed');
    expectRunning('first', seen.installed);
  });

  test('an update runs from the same path, and keeps the data', () => {
    const { installed, updated } = seen;
    expect(updated).toMatchObject({ changed: true, path: installed.path, note: 'kept' });
    expect(updated.serversReached, 'the listings start nothing').toBe(0);
    expect(updated.data !== installed.data).toBe(TWO_LAYOUTS.includes(id));
    if (!startsOnce(id)) expectRunning('second', updated);
  });

  test('a rollback needs no source, and keeps the data', () => {
    expect(seen.rolledBack.note).toBe('kept');
    if (!startsOnce(id)) expectRunning('first', seen.rolledBack);
  });

  test('an uninstall leaves the data, and no mention in the settings', () => {
    expect(seen.removed).toMatchObject({ status: 'removed', note: 'kept', mentions: [] });
  });
}

export const lifecycle = { clients: clientIds, declare };
