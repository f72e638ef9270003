import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startRemoteServer } from '../../src/probe/remote-server.js';
import { contentsOf, folderWith, newFolder, projectRoot, textIn } from '../support/folders.js';
import { buildFor, describeClient, inSandbox, plugport, probeOf } from './harness.js';
import { readReport } from './reporting-plugin.js';

// With no `$`, which Gemini CLI expands even in the user's value.
const VALUES = { TICKETS_TOKEN: 'dummy token; `id` "x"', TICKETS_BEARER: 'dummy-bearer' };

/** A Claude Code plugin that takes the user's variables in each usual way. */
function legacyPlugin(name, reportFile, origin) {
  const local = {
    command: 'node',
    args: ['${CLAUDE_PLUGIN_ROOT}/server.mjs'],
    env: { TOKEN: '${TICKETS_TOKEN}', REGION: '${TICKETS_REGION:-eu}', REPORT_FILE: reportFile },
  };
  const api = origin && {
    type: 'http',
    url: `${origin}/http/${name}`,
    headers: { Authorization: 'Bearer ${TICKETS_BEARER}' },
  };
  return folderWith({
    '.claude-plugin/plugin.json': { name, version: '1.0.0' },
    '.mcp.json': { [`${name}-local`]: local, [`${name}-api`]: api },
    'server.mjs': textIn(projectRoot, 'test/clients/fixtures/reporting-server.mjs'),
  });
}

for (const id of ['claude-code', 'copilot-cli', 'codex', 'gemini-cli']) {
  describeClient(id, () => {
    test("a converted plugin's servers get the user's values, and no file holds them", async () => {
      const [remote, reports, converted] = [await startRemoteServer(), newFolder(), newFolder()];
      onTestFinished(remote.close);
      // Codex takes a bearer token only in its own layout, so two plugins prove both.
      const origins = { plain: undefined, both: remote.origin };
      for (const [name, origin] of Object.entries(origins)) {
        const source = legacyPlugin(name, join(reports, name), origin);
        expect((await plugport('convert', source, '--out', join(converted, name))).ok).toBe(true);
      }
      const bundles = await buildFor(id, converted);
      const probe = await probeOf(id);
      await inSandbox(async (sandbox) => {
        await probe.add(sandbox, bundles);
        await probe.observe(sandbox, bundles);
      }, VALUES);

      for (const name of Object.keys(origins)) {
        expect((await readReport(join(reports, name))).env).toMatchObject({
          TOKEN: VALUES.TICKETS_TOKEN,
          REGION: 'eu',
        });
      }
      expect(remote.headers.get('both').authorization).toBe('Bearer dummy-bearer');
      const inputs = bundles.flatMap(({ ledger }) => ledger.filter(({ kind }) => kind === 'input'));
      expect(inputs.map(({ outcome }) => outcome)).toEqual(Array(5).fill('translated'));
      expect(JSON.stringify(contentsOf(bundles[0].catalog.folder))).not.toContain('dummy');
    });
  });
}
