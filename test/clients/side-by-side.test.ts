import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { newFolder } from '../support/folders.js';
import { affordable, describeClient, inSandbox, probeOf } from './harness.js';
import { plugportIn } from './installing.js';
import { reportingServer, writeReportingPlugin } from './reporting-plugin.js';

// These read each other's folders: `~/.agents/plugins`, `~/.agents/skills` or `~/.claude/skills`.
const OTHERS = ['pi', ...affordable(['codex', 'claude-code', 'kimi-code', 'droid', 'kilo', 'opencode', 'copilot-cli'])];

describeClient('cline', () => {
  test('a plugin that is installed for several clients loads once in each, and stays when it leaves another', () =>
    inSandbox(async (sandbox) => {
      const source = newFolder();
      const db = reportingServer({ runtime: 'node', reportFile: join(newFolder(), 'report') });
      await writeReportingPlugin(source, { name: 'demo', skill: 'greet', servers: { db } });
      const ids = ['cline', ...OTHERS];
      const { ok, plugins } = await plugportIn(sandbox, ['install', source, '--yes', '--target', ids.join(',')]);
      expect(ok).toBe(true);

      async function copiesIn(id) {
        const folder = resolve(sandbox.project, plugins[0].targets[id].path);
        const probe = await probeOf(id);
        const { skills, servers } = await probe.observe(sandbox, [{ name: 'demo', folder, servers: ['db'] }]);
        return {
          skills: skills.filter(({ name }) => name === 'greet').length,
          servers: servers.filter(({ status }) => status === 'connected').length,
        };
      }
      for (const id of ids) expect(await copiesIn(id), id).toEqual({ skills: 1, servers: 1 });

      expect((await plugportIn(sandbox, ['uninstall', 'demo', '--target', 'cline'])).ok).toBe(true);
      expect(await copiesIn('cline')).toEqual({ skills: 0, servers: 0 });
      for (const id of OTHERS) expect(await copiesIn(id), id).toEqual({ skills: 1, servers: 1 });
    }));
});
