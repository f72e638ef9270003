import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { writeEdition } from '../install/machine.js';
import { contentsOf, folderWith, newFolder, textIn } from '../support/folders.js';
import { affordable, describeClient, inSandbox, probeOf } from './harness.js';
import { plugportIn, succeedsIn } from './installing.js';
import { reportingServer, writeReportingPlugin } from './reporting-plugin.js';

const USERS_SERVERS = {
  'copilot-cli': (db) => ({ '.copilot/mcp-config.json': { mcpServers: { db: { ...db, tools: ['*'] } } } }),
  codex: ({ command, args, env }, home) => ({
    '.codex/config.toml': `${contentsOf(home)['.codex/config.toml'] ?? ''}\n[mcp_servers.db]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\nenv.REPORT_FILE = "${env.REPORT_FILE}"\n`,
  }),
  'gemini-cli': (db, home) => merged(home, '.gemini/settings.json', { mcpServers: { db } }),
  'qwen-code': (db, home) => merged(home, '.qwen/settings.json', { mcpServers: { db } }),
  openclaw: (db, home) => merged(home, '.openclaw/openclaw.json', { mcp: { servers: { db } } }),
};

const merged = (home, path, more) => ({ [path]: { ...JSON.parse(contentsOf(home)[path] ?? '{}'), ...more } });

for (const id of affordable(Object.keys(USERS_SERVERS))) {
  describeClient(id, () => {
    test("starts the user's server or the plugin's of the same name, as the plan says", () =>
      inSandbox(async (sandbox) => {
        const [probe, reports, source] = [await probeOf(id), newFolder(), newFolder()];
        await probe.add(sandbox, []);
        const db = reportingServer({ runtime: 'node', reportFile: join(reports, 'that of demo') });
        await writeReportingPlugin(source, { name: 'demo', skill: 'greet', servers: { db } });
        const own = {
          command: 'node',
          args: [join(source, 'server.mjs')],
          env: { REPORT_FILE: join(reports, 'yours') },
        };
        folderWith(USERS_SERVERS[id](own, sandbox.home), sandbox.home);

        const [plugin] = (await plugportIn(sandbox, ['install', source, '--yes', '--target', id])).plugins;
        const folder = resolve(sandbox.project, plugin.targets[id].path);
        await probe.observe(sandbox, [{ name: 'demo', folder, servers: ['db'] }]);
        const warning = plugin.diagnostics.find(({ code }) => code === 'name-collision');
        expect(Object.keys(contentsOf(reports))).toEqual([/uses only (.*)\.$/.exec(warning.message)[1]]);
      }));
  });
}

const SETTINGS = { 'claude-code': '.claude/settings.json', 'copilot-cli': '.copilot/settings.json' };

for (const id of affordable(Object.keys(SETTINGS))) {
  describeClient(id, () => {
    test('keeps every byte of settings that already name the plugin and its catalog', () =>
      inSandbox(async (sandbox) => {
        const path = join(sandbox.home, '.local/share/plugport/plugins/demo/targets', id);
        const catalogs = JSON.stringify({ 'plugport-demo': { source: { source: 'directory', path } } });
        const text = `{ "effortLevel": "max", "enabledPlugins": {"demo@plugport-demo":  false},\r\n\t"extraKnownMarketplaces": ${catalogs} }`;
        const file = join(folderWith({ [SETTINGS[id]]: text }, sandbox.home), SETTINGS[id]);
        const { plugins } = await plugportIn(sandbox, ['install', writeEdition('first'), '--yes', '--target', id]);
        expect(plugins).toMatchObject([{ diagnostics: [{ code: 'plugin-disabled' }] }]);
        expect(readFileSync(file, 'utf8')).toBe(text);
        await succeedsIn(sandbox, id, ['uninstall', 'demo']);
        expect(readFileSync(file, 'utf8')).toBe(text);
      }));
  });
}

describeClient('claude-code', () => {
  test("keeps the project's shared settings that name the plugin, when it leaves the project", () =>
    inSandbox(async (sandbox) => {
      const flags = ['--yes', '--target', 'claude-code', '--scope', 'project'];
      await succeedsIn(sandbox, 'claude-code', ['install', writeEdition('first'), ...flags]);
      const text = textIn(sandbox.project, '.claude/settings.local.json').replace('{', '{ "effortLevel": "max",');
      folderWith({ '.claude/settings.json': text }, sandbox.project);
      await succeedsIn(sandbox, 'claude-code', ['uninstall', 'demo']);
      expect(contentsOf(join(sandbox.project, '.claude'))).toEqual({ 'settings.json': text });
    }));
});

describeClient('qwen-code', () => {
  test('has one plugin in two projects, and keeps it in the second when it leaves the first', () =>
    inSandbox(async (sandbox) => {
      const [first, second] = [newFolder(), newFolder()].map((cwd) => ({
        ...sandbox,
        run: (command, options) => sandbox.run(command, { ...options, cwd }),
      }));
      const isOn = async (project) => (await project.run(['qwen', 'extensions', 'list'])).stdout.includes('✓ demo');
      const install = ['install', writeEdition('first'), '--yes', '--target', 'qwen-code', '--scope', 'project'];
      for (const project of [first, second])
        expect(await succeedsIn(project, 'qwen-code', install)).toMatchObject({ status: 'installed', enabled: true });
      expect(await succeedsIn(first, 'qwen-code', ['update'])).toMatchObject({ changed: false, enabled: true });

      await succeedsIn(first, 'qwen-code', ['uninstall', 'demo']);
      expect([await isOn(first), await isOn(second), await isOn(sandbox)]).toEqual([false, true, false]);
      await succeedsIn(second, 'qwen-code', ['uninstall', 'demo']);
      expect(Object.keys(contentsOf(join(sandbox.home, '.qwen/extensions')))).not.toContain('demo/plugin.json');
    }));
});
