import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { findingsOf, writeEdition } from '../install/machine.js';
import { contentsOf, folderWith, newFolder, textIn } from '../support/folders.js';
import { affordable, describeClient, inSandbox, probeOf } from './harness.js';
import { plugportIn, succeedsIn } from './installing.js';
import { readReport, reportingServer, writeReportingPlugin } from './reporting-plugin.js';

const ODD_JSON = '\ufeff{\r\n\t"zeta":   1.0,\r\n\t"env": {},"args": []\r\n}';
const SETTINGS = {
  'claude-code': ['.claude/settings.json', ODD_JSON],
  'copilot-cli': ['.copilot/settings.json', `// Mine\n{ "zeta":   1.0, /* why */ "args": [], }\n`],
  codex: ['.codex/config.toml', '\ufeff# Mine\r\nmodel =   "x" # which\r\n\r\n[analytics]\r\nenabled = false'],
};

for (const [id, [path, text]] of Object.entries(SETTINGS)) {
  describeClient(id, () => {
    test('has its settings byte for byte after an install, an update and an uninstall', () =>
      inSandbox(async (sandbox) => {
        const [source, file] = [writeEdition('first'), join(folderWith({ [path]: text }, sandbox.home), path)];
        await succeedsIn(sandbox, id, ['install', source, '--yes', '--target', id]);
        expect(textIn(file)).toContain('demo@plugport-demo');
        writeEdition('second', source);
        await succeedsIn(sandbox, id, ['update', '--yes']);
        await succeedsIn(sandbox, id, ['uninstall', 'demo']);
        expect(readFileSync(file)).toEqual(Buffer.from(text));
      }));
  });
}

/** As a user does it. OpenCode has no switch. */
const DISABLE = {
  'claude-code': ({ run }) => run(['claude', 'plugin', 'disable', 'demo@plugport-demo']),
  'copilot-cli': ({ run }) => run(['copilot', 'plugin', 'disable', 'demo@plugport-demo']),
  codex({ home }) {
    const file = join(home, '.codex/config.toml');
    writeFileSync(file, textIn(file).replace('enabled = true', 'enabled = false'));
  },
  'gemini-cli': ({ run }) => run(['gemini', 'extensions', 'disable', 'demo']),
  'qwen-code': ({ run }) => run(['qwen', 'extensions', 'disable', 'demo']),
  openclaw: ({ run }) => run(['openclaw', 'plugins', 'disable', 'demo']),
};

for (const id of affordable(Object.keys(DISABLE))) {
  describeClient(id, () => {
    test('keeps a disabled plugin disabled, and enables a fresh install', () =>
      inSandbox(async (sandbox) => {
        const [source, run] = [writeEdition('first'), (...args) => succeedsIn(sandbox, id, args)];
        await run('install', source, '--yes', '--target', id);
        await DISABLE[id](sandbox);
        writeEdition('second', source);
        expect(await run('update', '--yes')).toMatchObject({ changed: true, enabled: false });
        expect(await run('list')).toMatchObject({ enabled: false });
        await run('uninstall', 'demo');
        // A listing that showed it as off would be a finding.
        await run('install', source, '--yes', '--target', id);
        expect(await run('list')).toMatchObject({ enabled: true });
      }));
  });
}

const reporting = (name, reportFile, folder = newFolder()) =>
  writeReportingPlugin(folder, {
    name,
    skill: name,
    servers: { shared: reportingServer({ runtime: 'node', reportFile, args: [name] }) },
  }).then(() => folder);

for (const id of affordable(['claude-code', 'qwen-code', 'opencode'])) {
  describeClient(id, () => {
    test('starts a plugin of project scope in the project', () =>
      inSandbox(async (sandbox) => {
        const [probe, reportFile] = [await probeOf(id), join(newFolder(), 'report')];
        await probe.add(sandbox, []);
        const source = await reporting('demo', reportFile);
        const { path } = await succeedsIn(sandbox, id, [
          'install',
          source,
          '--yes',
          '--target',
          id,
          '--scope',
          'project',
        ]);
        await probe.observe(sandbox, [{ name: 'demo', folder: resolve(sandbox.project, path), servers: ['shared'] }]);
        expect(await readReport(reportFile)).toMatchObject({ args: ['demo'] });
        await succeedsIn(sandbox, id, ['uninstall', 'demo']);
      }));
  });
}

for (const id of affordable(['copilot-cli', 'codex', 'gemini-cli', 'qwen-code'])) {
  describeClient(id, () => {
    test('starts the server that a collision was said to leave', () =>
      inSandbox(async (sandbox) => {
        const [probe, reports] = [await probeOf(id), newFolder()];
        await probe.add(sandbox, []);
        const [plugins, warnings] = [[], []];
        // Neither the first nor the last to be installed is first or last by name.
        for (const name of ['b', 'a', 'd', 'c']) {
          const report = await plugportIn(sandbox, [
            'install',
            await reporting(name, join(reports, name)),
            '--yes',
            '--target',
            id,
          ]);
          plugins.push({
            name,
            folder: resolve(sandbox.project, report.plugins[0].targets[id].path),
            servers: ['shared'],
          });
          warnings.push(...report.plugins[0].diagnostics.filter(({ code }) => code === 'name-collision'));
        }
        await probe.observe(sandbox, plugins);
        const [winner, ...more] = Object.keys(contentsOf(reports));
        expect(more).toEqual([]);
        const verdicts = warnings.filter(({ message }) => new RegExp(`^(?:. and )?${winner} `).test(message));
        expect(verdicts.map(({ message }) => message.at(-2))).toEqual([winner, winner, winner]);
      }));
  });
}

describeClient('gemini-cli', () => {
  test('keeps an extension of the same name that the user installed', () =>
    inSandbox(async (sandbox) => {
      const folder = folderWith({ 'gemini-extension.json': { name: 'demo', version: '9.0.0' } });
      await (await probeOf('gemini-cli')).add(sandbox, [{ name: 'demo', folder, servers: [] }]);
      const before = contentsOf(join(sandbox.home, '.gemini'));
      const report = await plugportIn(sandbox, ['install', writeEdition('first'), '--yes', '--target', 'gemini-cli']);
      expect(findingsOf(report)).toEqual(['plugin-not-ours']);
      expect(contentsOf(join(sandbox.home, '.gemini'))).toEqual(before);
    }));
});
