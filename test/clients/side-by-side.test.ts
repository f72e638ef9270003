import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { takeTurn } from '../../src/trial/turn/turn.js';
import { newFolder, pathsIn } from '../support/folders.js';
import { pluginFolder, stdio } from '../support/plugins.js';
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

describeClient('pi', () => {
  test('a plugin in both scopes acts once, and no value in its own fields is run as a command', () =>
    inSandbox(async (sandbox) => {
      const fields = { env: { MARK: `!touch "${join(sandbox.project, 'ran')}"` } };
      const source = pluginFolder({
        servers: {
          db: stdio({
            args: ['-e', 'require("fs").writeFileSync(process.argv[1], "")', join(sandbox.project, 'started')],
          }),
        },
        settings: { overrides: { pi: { servers: { db: { fields } } } } },
        files: { 'dev.plugport/gemini-cli/GEMINI.md': 'THE-RULE' },
      });
      for (const scope of ['project', 'user'])
        expect((await plugportIn(sandbox, ['install', source, '--yes', '--target', 'pi', '--scope', scope])).ok).toBe(
          true,
        );
      const trusting = {
        ...sandbox,
        run: ([pi, ...args], options) => sandbox.run([pi, '--approve', ...args], options),
      };
      const { requests } = await takeTurn((await probeOf('pi')).turn, trusting, { prompt: 'Work.' });
      expect(requests[0].text.match(/THE-RULE/g)).toHaveLength(1);
      expect(pathsIn(sandbox.project)).toEqual(['.pi/settings.json', 'started']);
    }));
});
