import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { newFolder, projectRoot } from '../../support/folders.js';
import { plugport } from '../harness.js';
import { readReport, reportingServer, writeReportingPlugin } from '../reporting-plugin.js';

/** A release of a plugin whose server starts from a bundled script, so it runs only if the run bit survives. */
async function releaseOf({ name, skill, server, reportFile }, target) {
  const [source, out] = [newFolder(), join(newFolder(), 'release')];
  const servers = { [server]: reportingServer({ runtime: 'script', reportFile }) };
  await writeReportingPlugin(source, { name, skill, servers });
  const report = await plugport('pack', source, '--target', target, '--out', out);
  expect(report.ok, JSON.stringify(report)).toBe(true);
  rmSync(source, { recursive: true });
  const artifact = (ending) => report.plugins[0].artifacts.find(({ path }) => path.endsWith(ending));
  return { report, artifact, pathOf: (ending) => resolve(projectRoot, artifact(ending).path) };
}

async function unpack(sandbox, archive) {
  const folder = newFolder();
  await sandbox.run(['tar', '-xzf', archive, '-C', folder]);
  return folder;
}

/** The command that `pack` tells a user to run, with the flags that answer the client's questions. */
const following = ({ install }, ...flags) => ['sh', '-c', `${install} "$@"`, 'sh', ...flags];

const MARKETPLACE = {
  title: 'adds the unpacked marketplace of every target',
  target: 'all',
  async install({ id, sandbox, probe, plugin, report }) {
    const folder = await unpack(sandbox, resolve(projectRoot, report.marketplace.path));
    const catalog = { name: 'acme-packed', folder };
    await probe.add(sandbox, [{ ...plugin, folder: join(folder, id, plugin.name), catalog }]);
  },
};

/** The ways in which each client takes a release. */
const ROUTES = {
  'claude-code': [MARKETPLACE],
  'copilot-cli': [MARKETPLACE],
  codex: [MARKETPLACE],
  'qwen-code': [
    {
      title: 'installs its zip',
      install: ({ sandbox, artifact }) => sandbox.run(following(artifact('.zip'), '--consent')),
    },
    {
      title: 'runs the Gemini CLI asset that it would take from a GitHub release',
      target: 'gemini-cli',
      word: 'borrowed',
      listedAs: 'acme-borrowed',
      install: ({ sandbox, pathOf }) =>
        sandbox.run(['qwen', 'extensions', 'install', pathOf('linux.acme-borrowed.tar.gz'), '--consent']),
    },
  ],
  openclaw: [
    {
      title: 'installs its .tgz',
      install: ({ sandbox, artifact }) => sandbox.run(following(artifact('.tgz'), '--force', '--accept-capabilities')),
    },
  ],
  vscode: [
    {
      title: 'installs the VSIX',
      install: ({ sandbox, pathOf }) => sandbox.run(['code-server', '--install-extension', pathOf('.vsix')]),
    },
  ],
  // It takes an archive only from GitHub, and then installs the folder that it has unpacked.
  'gemini-cli': [
    {
      title: 'installs its unpacked asset',
      install: async ({ sandbox, probe, plugin, pathOf }) =>
        probe.add(sandbox, [{ ...plugin, folder: await unpack(sandbox, pathOf('linux.acme-packed.tar.gz')) }]),
    },
  ],
};

function declare(session) {
  const { id } = session;
  for (const { title, target = id, word = 'packed', listedAs, install } of ROUTES[id]) {
    const [name, skill, server] = [`acme.${word}`, `${word}-greeting`, `${word}-greeter`];
    const reportFile = join(newFolder(), 'report');
    session.guests.push({
      async install(sandbox, probe) {
        const plugin = { name: listedAs ?? name, folder: sandbox.home, servers: [server], skills: [skill] };
        await install({
          id,
          sandbox,
          probe,
          plugin,
          ...(await releaseOf({ name, skill, server, reportFile }, target)),
        });
        return plugin;
      },
    });

    test(title, async () => {
      const { skills, servers } = session.observation;
      expect(skills.map((each) => each.name)).toContain(skill);
      expect(servers.filter((each) => each.name === server)).toMatchObject([
        { status: 'connected', tools: ['say_hello'] },
      ]);
      const { cwd, ownFolder, rootFolder } = await readReport(reportFile);
      expect([cwd, rootFolder]).toEqual([ownFolder, ownFolder]);
    });
  }
}

export const release = { clients: Object.keys(ROUTES), declare };
