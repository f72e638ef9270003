import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { newFolder, projectRoot } from '../support/folders.js';
import { describeClient, inSandbox, plugport, probeOf } from './harness.js';
import { readReport, reportingServer, writeReportingPlugin } from './reporting-plugin.js';

const NAME = 'acme.packed';
const SKILL = 'packed-greeting';

/** A release of a plugin whose server starts from a bundled script, so it runs only if the run bit survives. */
async function releaseFor(...targets) {
  const [source, out, reportFile] = [newFolder(), join(newFolder(), 'release'), join(newFolder(), 'report')];
  const servers = { greeter: reportingServer({ runtime: 'script', reportFile }) };
  await writeReportingPlugin(source, { name: NAME, skill: SKILL, servers });
  const report = await plugport('pack', source, '--target', targets.join(','), '--out', out);
  expect(report.ok, JSON.stringify(report)).toBe(true);
  rmSync(source, { recursive: true });
  const artifact = (target, ending) =>
    report.plugins[0].artifacts.find((each) => each.target === target && each.path.endsWith(ending));
  return { report, reportFile, artifact, pathOf: (...which) => resolve(projectRoot, artifact(...which).path) };
}

async function expectRunning(id, sandbox, { reportFile }, name = NAME) {
  const plugin = { name, folder: sandbox.home, servers: ['greeter'], skills: [SKILL] };
  const { skills, servers } = await (await probeOf(id)).observe(sandbox, [plugin]);
  expect(skills.map((skill) => skill.name)).toContain(SKILL);
  expect(servers).toMatchObject([{ name: 'greeter', status: 'connected', tools: ['say_hello'] }]);
  const { cwd, ownFolder, rootFolder } = await readReport(reportFile);
  expect([cwd, rootFolder]).toEqual([ownFolder, ownFolder]);
}

/** The command that `pack` tells a user to run, with the flags that answer the client's questions. */
const following = ({ install }, ...flags) => ['sh', '-c', `${install} "$@"`, 'sh', ...flags];

describeClient('qwen-code', () => {
  test('installs its zip', async () => {
    const release = await releaseFor('qwen-code');
    await inSandbox(async (sandbox) => {
      await sandbox.run(following(release.artifact('qwen-code', '.zip'), '--consent'));
      await expectRunning('qwen-code', sandbox, release);
    });
  });

  test('runs the Gemini CLI asset that it would take from a GitHub release', async () => {
    const release = await releaseFor('gemini-cli');
    await inSandbox(async (sandbox) => {
      await sandbox.run([
        'qwen',
        'extensions',
        'install',
        release.pathOf('gemini-cli', 'linux.acme-packed.tar.gz'),
        '--consent',
      ]);
      await expectRunning('qwen-code', sandbox, release, 'acme-packed');
    });
  });
});

describeClient('openclaw', () => {
  test('installs its .tgz', async () => {
    const release = await releaseFor('openclaw');
    await inSandbox(async (sandbox) => {
      await sandbox.run(following(release.artifact('openclaw', '.tgz'), '--force', '--accept-capabilities'));
      await expectRunning('openclaw', sandbox, release);
    });
  });
});

describeClient('vscode', () => {
  test('installs the VSIX', async () => {
    const release = await releaseFor('vscode');
    await inSandbox(async (sandbox) => {
      await sandbox.run(['code-server', '--install-extension', release.pathOf('vscode', '.vsix')]);
      await expectRunning('vscode', sandbox, release);
    });
  });
});

// It takes an archive only from GitHub, and then installs the folder that it has unpacked.
describeClient('gemini-cli', () => {
  test('installs its unpacked asset', async () => {
    const release = await releaseFor('gemini-cli');
    await inSandbox(async (sandbox) => {
      const folder = newFolder();
      await sandbox.run(['tar', '-xzf', release.pathOf('gemini-cli', 'linux.acme-packed.tar.gz'), '-C', folder]);
      await (await probeOf('gemini-cli')).add(sandbox, [{ name: NAME, folder, servers: ['greeter'] }]);
      await expectRunning('gemini-cli', sandbox, release);
    });
  });
});

for (const id of ['claude-code', 'copilot-cli', 'codex']) {
  describeClient(id, () => {
    test('adds the unpacked marketplace of every target', async () => {
      const release = await releaseFor('all');
      await inSandbox(async (sandbox) => {
        const catalog = { name: 'acme-packed', folder: newFolder() };
        await sandbox.run(['tar', '-xzf', resolve(projectRoot, release.report.marketplace.path), '-C', catalog.folder]);
        await (await probeOf(id)).add(sandbox, [
          { name: NAME, folder: join(catalog.folder, id, NAME), servers: ['greeter'], catalog },
        ]);
        await expectRunning(id, sandbox, release);
      });
    });
  });
}
