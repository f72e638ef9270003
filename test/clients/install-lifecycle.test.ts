import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { listedFor } from '../../src/probe/listing.js';
import { startRemoteServer } from '../../src/probe/remote-server.js';
import { newFolder, pathsIn, textIn } from '../support/folders.js';
import { clientIds, describeClient, inSandbox, probeOf } from './harness.js';
import { succeedsIn } from './installing.js';
import { readReport, reportingServer, writeReportingPlugin } from './reporting-plugin.js';

const NAME = 'acme.notes';
const TWO_LAYOUTS = ['codex', 'qwen-code'];
// These have no listing that starts nothing.
const UNCONFIRMED = ['vscode'];

for (const id of new Set([...clientIds, 'vscode'])) {
  describeClient(id, () => {
    test('installs, starts, updates, rolls back and uninstalls, and keeps the data', async () => {
      const [source, reportFile] = [join(newFolder(), 'source'), join(newFolder(), 'report')];
      const remoteServer = await startRemoteServer();
      onTestFinished(() => remoteServer.close());
      const writeEdition = (edition, more = {}) => {
        const servers = { notebook: reportingServer({ runtime: 'node', reportFile, args: [edition] }), ...more };
        return writeReportingPlugin(source, { name: NAME, skill: 'take-note', servers });
      };
      const probe = await probeOf(id);

      await inSandbox(async (sandbox) => {
        const run = (...args) => succeedsIn(sandbox, id, args);
        async function start(target) {
          rmSync(reportFile, { force: true });
          const plugin = {
            name: NAME,
            folder: resolve(sandbox.project, target.path),
            servers: ['notebook'],
            skills: ['take-note'],
          };
          const { skills, servers } = await probe.observe(sandbox, [plugin]);
          expect(listedFor(NAME, skills).filter(({ name }) => name === 'take-note')).toHaveLength(1);
          expect(servers.filter(({ name }) => name === 'notebook')).toMatchObject([
            { status: 'connected', tools: ['say_hello'] },
          ]);
          const { args, dataFolder } = await readReport(reportFile);
          expect(dataFolder).toBe(target.data);
          return args[0];
        }

        // What the client needs to run offline, and no plugin.
        await probe.add(sandbox, []);
        await writeEdition('first');
        // VS Code also reads Copilot CLI's folders, and must still load the plugin once.
        const installed = await run(
          'install',
          source,
          '--yes',
          '--target',
          id === 'vscode' ? 'vscode,copilot-cli' : id,
        );
        expect(installed.status).toBe(UNCONFIRMED.includes(id) ? 'placed' : 'installed');
        expect(await start(installed)).toBe('first');
        writeFileSync(join(installed.data, 'note'), 'kept');

        // The version stays, and the header moves two clients to a layout of their own.
        const headers = { Authorization: 'Bearer dummy' };
        await writeEdition('second', {
          archive: { type: 'streamable-http', url: `${remoteServer.origin}/http/archive`, headers },
        });
        const updated = await run('update', NAME, '--yes', '--allow-widening');
        expect(remoteServer.headers.size, 'the listings start nothing').toBe(0);
        expect(updated).toMatchObject({ changed: true, path: installed.path });
        expect(updated.data !== installed.data).toBe(TWO_LAYOUTS.includes(id));
        // An editor takes long to start, and reads the same folder each time.
        if (id !== 'vscode') expect(await start(updated)).toBe('second');
        expect(textIn(updated.data, 'note')).toBe('kept');

        rmSync(source, { recursive: true });
        const rolledBack = await run('rollback', NAME);
        if (id !== 'vscode') expect(await start(rolledBack)).toBe('first');
        expect(textIn(rolledBack.data, 'note')).toBe('kept');

        expect(await run('uninstall', NAME)).toMatchObject({ status: 'removed' });
        expect(textIn(rolledBack.data, 'note')).toBe('kept');
        const mentions = pathsIn(sandbox.home).filter(
          (path) => SETTINGS.test(path) && textIn(sandbox.home, path).includes('plugport/plugins'),
        );
        expect(mentions).toEqual([]);
      });
    });
  });
}

const SETTINGS =
  /(?:^|\/)(?:settings\.json|config\.toml|known_marketplaces\.json|openclaw\.json|\.\w+-extension-install\.json|plugins\/[^/]+\.js)$/;
