import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { init } from '../../src/index.js';
import { commit, git } from '../source/repositories.js';
import { Executable, folderWith, jsonIn, newFolder, pathsIn, projectRoot, textIn } from '../support/folders.js';
import { filesBelow, pluginFolder, portableFiles } from '../support/plugins.js';
import { packed, unpacked } from './releases.js';

const WORKFLOW = '.github/workflows/plugport.yml';
const COPY = '.github/plugport/plugport.tgz';

describe("the catalog's name", () => {
  const sibling = (name, settings) => filesBelow(`plugins/${name}`, portableFiles({ name, settings }));

  test.each([
    ['the first plugin', {}, 'new'],
    ['one beside a plugin that pins it', sibling('old', { catalog: 'tools' }), 'tools'],
    ['one beside a lone plugin', sibling('old'), 'old'],
    ['one under a catalog', { '.claude-plugin/marketplace.json': { name: 'acme', plugins: [] } }, 'acme'],
    ['one beside several that pin none', { ...sibling('a'), ...sibling('b') }, undefined],
  ])('for %s', async (_which, files, catalog) => {
    const folder = join(folderWith({ '.git/HEAD': '', ...files }), 'plugins/new');
    await init({ folder });
    expect(jsonIn(folder, 'plugin.json').extensions?.['dev.plugport'].catalog).toBe(catalog);
  });
});

describe("the workflow's plugport", () => {
  test('is a working copy of this one, which git keeps and no bundle holds', async () => {
    const folder = pluginFolder({ files: { '.gitignore': '*.tgz\n', '.gitattributes': '* text eol=crlf\n' } });
    await init({ folder, ci: true });
    commit(folder, {});
    const clone = newFolder();
    git(folder, 'clone', folder, clone);
    expect(readFileSync(join(clone, COPY)).equals(readFileSync(join(folder, COPY)))).toBe(true);
    expect(pathsIn(await unpacked((await packed(clone)).archiveOf('portable')))).not.toContain(COPY);

    const extracted = await unpacked(join(clone, COPY));
    const copy = pathsIn(extracted).includes('package.json') ? extracted : join(extracted, 'package');
    expect(readdirSync(copy).sort()).toEqual(['LICENSE', 'bin', 'dist', 'package.json']);
    symlinkSync(join(projectRoot, 'node_modules'), join(copy, 'node_modules'), 'junction');
    const { bin, dependencies } = jsonIn(copy, 'package.json');
    for (const version of Object.values(dependencies)) expect(version).toMatch(/^\d+\.\d+\.\d+$/);
    // It would refuse if it did not take the archive for a copy of itself.
    expect(spawnSync(process.execPath, [join(copy, bin.plugport), 'init', folder, '--ci']).status).toBe(0);

    const { jobs } = parse(textIn(folder, WORKFLOW));
    for (const { steps } of Object.values(jobs)) {
      const installs = steps.flatMap(({ run = '' }) => run.match(/(?:npx|npm install --global) .*/g) ?? []);
      expect(installs).toEqual([`npm install --global --ignore-scripts ./pinned/${COPY}`]);
    }
  });

  test('is renewed only once it is deleted, and an edited workflow stays', async () => {
    const folder = pluginFolder();
    await init({ folder, ci: true });
    folderWith({ [COPY]: 'another' }, folder);
    await expect(init({ folder, ci: true })).rejects.toThrow(/plugport exists already/);
    const edited = `${textIn(folder, WORKFLOW)}# Mine.\n`;
    folderWith({ [WORKFLOW]: edited }, folder);
    rmSync(join(folder, COPY, '..'), { recursive: true });
    await init({ folder, ci: true });
    expect([textIn(folder, WORKFLOW), pathsIn(folder)]).toEqual([edited, expect.arrayContaining([COPY])]);
  });
});

test.skipIf(process.platform === 'win32')('a rerun uploads again, and never takes the marketplace back', async () => {
  const [workspace, server] = [newFolder(), newFolder()];
  await init({ folder: workspace, name: 'demo', ci: true });
  commit(workspace, {});
  git(server, 'init', '--bare', 'demo');
  const commands = folderWith({
    plugport: new Executable('#!/bin/sh\nmkdir "$4" && echo "$TAG" >"$4/built"\n'),
    // As GitHub does, it refuses to create a release twice.
    gh: new Executable(`#!/bin/sh
      case "$2" in view) test -d "$HOME/$3" ;; create) mkdir "$HOME/$3" ;; upload) touch "$HOME/$3/uploaded" ;; esac`),
  });
  const { env, jobs } = parse(textIn(workspace, WORKFLOW));
  const github = { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: 'demo', HOME: newFolder() };
  for (const TAG of ['v1.0.0', 'v2.0.0', 'v1.0.0']) {
    const runner = { TAG, RUNNER_TEMP: folderWith({ 'release/a': '' }), PATH: `${commands}:${process.env.PATH}` };
    for (const { run } of jobs.release.steps.slice(-2)) {
      const options = { cwd: workspace, env: { ...env, ...github, ...runner }, encoding: 'utf8' };
      const { status, stderr } = spawnSync('bash', ['-eo', 'pipefail', '-c', run], options);
      expect(status, stderr).toBe(0);
    }
  }
  expect(pathsIn(github.HOME)).toEqual(['v1.0.0/uploaded']);
  expect(git(join(server, 'demo'), 'log', '--format=%s', 'marketplace')).toBe('Release v2.0.0\nRelease v1.0.0');
});
