import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contentsOf, folderWith, newFolder, projectRoot, textIn } from '../../support/folders.js';
import { plugport } from '../harness.js';
import { readReport } from '../reporting-plugin.js';

// With no `$`, which Gemini CLI expands even in the user's value.
const VALUES = { TICKETS_TOKEN: '!dummy token; `id` "x"', TICKETS_BEARER: 'dummy-bearer' };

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
    'server.mjs': textIn(projectRoot, 'src/trial/matrix/reporting-server.mjs'),
  });
}

// Codex takes a bearer token only in its own layout, so two plugins prove both.
const NAMES = ['plain', 'both'];

function declare(session) {
  const reports = newFolder();
  session.guests.push({
    env: VALUES,
    async write(folder, origin) {
      for (const name of NAMES) {
        const source = legacyPlugin(name, join(reports, name), name === 'both' ? origin : undefined);
        expect((await plugport('convert', source, '--out', join(folder, name))).ok).toBe(true);
      }
      return NAMES;
    },
  });

  test("a converted plugin's servers get the user's values, and no file holds them", async () => {
    for (const name of NAMES) {
      expect((await readReport(join(reports, name))).env).toMatchObject({ TOKEN: VALUES.TICKETS_TOKEN, REGION: 'eu' });
    }
    expect(session.headers.get('both').authorization).toBe('Bearer dummy-bearer');
    const bundles = NAMES.map((name) => session.bundle(name));
    const entries = bundles.flatMap(({ ledger }) => ledger.filter(({ kind }) => kind === 'input'));
    expect(entries.map(({ outcome }) => outcome)).toEqual(Array(5).fill('translated'));
    expect(JSON.stringify(contentsOf(bundles[0].catalog.folder))).not.toMatch(/dummy.(?:token|bearer)/);
  });
}

export const inputs = {
  clients: ['claude-code', 'copilot-cli', 'codex', 'gemini-cli', 'pi', 'kimi-code', 'kilo', 'droid'],
  declare,
};
