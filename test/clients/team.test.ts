import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { takeTurn } from '../../src/trial/turn/turn.js';
import { writeEdition } from '../install/machine.js';
import { commit, git } from '../source/repositories.js';
import { contentsOf, folderWith, newFolder, textIn } from '../support/folders.js';
import { pluginFolder } from '../support/plugins.js';
import { serveRepositories } from './git-server.js';
import { describeClient, inSandbox, plugport, probeOf } from './harness.js';
import { plugportIn } from './installing.js';

const LOCK = 'plugport.lock.json';
const CLIENTS = ['claude-code', 'copilot-cli', 'codex'];
const withSkill = (name) => ({ name, skills: [`${name}-skill`] });
const inFolder = (sandbox, cwd) => ({
  ...sandbox,
  project: cwd,
  run: (command, options) => sandbox.run(command, { cwd, ...options }),
  start: (command, options) => sandbox.start(command, { cwd, ...options }),
});

describeClient('claude-code', () => {
  test('a second home gets the locked content in three clients, after the branch and the tag have moved', async () => {
    const served = newFolder();
    const repositories = ['one', 'two'].map((name) => writeEdition('first', join(served, name), withSkill(name)));
    const publish = (folder) => {
      commit(folder, {});
      git(folder, 'tag', '-f', 'v1');
    };
    for (const folder of repositories) {
      git(folder, 'init', '-q', '-b', 'main');
      publish(folder);
    }
    const [origin, shared] = [await serveRepositories(served), newFolder()];
    const packed = await plugport(
      'pack',
      pluginFolder(withSkill('three')),
      '--target',
      'portable',
      '--out',
      join(shared, 'vendor'),
    );
    const archive = join(
      'vendor',
      readdirSync(join(shared, 'vendor')).find((name) => /^three.*\.zip$/.test(name)),
    );
    const sources = [[`${origin}/one/.git`, '--ref', 'main'], [`${origin}/two/.git`, '--ref', 'v1'], [archive]];
    await inSandbox(async (first) => {
      for (const source of sources) {
        const report = await plugportIn(inFolder(first, shared), [
          'install',
          ...source,
          '--save',
          '--yes',
          '--target',
          'cursor',
        ]);
        expect([packed.ok, report.ok, report.diagnostics]).toEqual([true, true, []]);
      }
    });
    const lock = JSON.parse(textIn(shared, LOCK), (key, value) => (key === 'targets' ? CLIENTS : value));
    folderWith({ [LOCK]: lock }, shared);
    for (const [index, folder] of repositories.entries())
      publish(writeEdition('second', folder, withSkill(['one', 'two'][index])));

    await inSandbox(async (second) => {
      const { ok, plugins } = await plugportIn(inFolder(second, shared), ['sync', '--yes']);
      const seen = plugins.map(({ name, digest, targets }) => [name, digest, CLIENTS.map((id) => targets[id].status)]);
      const locked = Object.entries(lock.plugins).map(([name, { digest }]) => [
        name,
        digest,
        CLIENTS.map(() => 'installed'),
      ]);
      expect([ok, seen]).toEqual([true, locked]);
      for (const args of [
        ['sync', '--check'],
        ['verify', LOCK],
      ])
        expect((await plugportIn(inFolder(second, shared), args)).ok).toBe(true);
    });
  });
});

/** What a user does by answering the client's question. */
const TRUST = {
  'copilot-cli': (_, folders) => ({ '.copilot/config.json': { trustedFolders: folders } }),
  codex: (home, folders) => ({
    '.codex/config.toml':
      textIn(home, '.codex/config.toml') +
      folders.map((each) => `\n[projects."${each}"]\ntrust_level = "trusted"\n`).join(''),
  }),
  'gemini-cli': () => ({}),
};

for (const id of Object.keys(TRUST)) {
  describeClient(id, () => {
    test('loads a plugin in its project alone, with nothing for git to commit, and uninstall leaves the project as it was', () =>
      inSandbox(async (sandbox) => {
        const probe = await probeOf(id);
        await probe.add(sandbox, []);
        const [project, other] = [folderWith({ '.codex/config.toml': '# Mine' }), newFolder()];
        git(project, 'init', '-q');
        const before = contentsOf(project);
        const here = inFolder(sandbox, project);
        const report = await plugportIn(here, [
          'install',
          pluginFolder(withSkill('demo')),
          '--scope',
          'project',
          '--target',
          id,
          '--yes',
        ]);
        expect(report.plugins[0], JSON.stringify(report.plugins[0].diagnostics)).toMatchObject({
          diagnostics: [],
          targets: { [id]: { status: 'installed', enabled: true } },
        });
        expect(git(project, 'ls-files', '--others', '--exclude-standard')).toBe(
          id === 'codex' ? '' : '.codex/config.toml',
        );

        folderWith(TRUST[id](sandbox.home, [project, other]), sandbox.home);
        const hasSkill = async (folder) => {
          const { requests } = await takeTurn(probe.turn, inFolder(sandbox, folder), { prompt: 'Hello.' });
          return requests[0].text.includes('demo-skill');
        };
        expect([await hasSkill(project), await hasSkill(other)]).toEqual([true, false]);
        expect((await plugportIn(here, ['uninstall', 'demo'])).ok).toBe(true);
        expect(contentsOf(project)).toEqual(before);
      }));
  });
}
