import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { init } from '../../src/index.js';
import { commit, git } from '../source/repositories.js';
import { contentsOf, folderWith, newFolder, pathsIn, projectRoot, textIn } from '../support/folders.js';
import { filesBelow, pluginFolder, portableFiles, skillText } from '../support/plugins.js';

const WORKFLOW = '.github/workflows/plugport.yml';

test('in an empty folder, it writes a plugin too', async () => {
  const folder = join(newFolder(), 'fresh');
  expect((await init({ folder, ci: true })).ok).toBe(true);
  expect(pathsIn(folder)).toEqual(expect.arrayContaining(['plugin.json', '.gitattributes', WORKFLOW]));
  const { env, jobs } = parse(textIn(folder, WORKFLOW));
  expect(env).toMatchObject({ SOURCE: '.' });
  expect(jobs.test.strategy.matrix.target).toEqual(expect.arrayContaining(['claude-code', 'vscode', 'openclaw']));
});

test('beside a plugin, it adds only its own files, and a second run changes nothing', async () => {
  const folder = pluginFolder({ settings: { targets: ['codex', 'cursor'] } });
  const before = contentsOf(folder);
  await init({ folder, ci: true });
  const outsideCopy = Object.entries(contentsOf(folder)).filter(([path]) => !path.startsWith('.github/plugport/'));
  expect(Object.fromEntries(outsideCopy)).toEqual({
    ...before,
    '.gitattributes': expect.any(String),
    [WORKFLOW]: expect.any(String),
  });
  expect(parse(textIn(folder, WORKFLOW)).jobs.test.strategy.matrix.target).toEqual(['codex']);
  expect((await init({ folder, ci: true })).files).toEqual([]);
});

test('for a subfolder, the workflow goes to the top of the repository', async () => {
  const name = `it's "$HOME": SOURCE_FOLDER $&`;
  const top = folderWith({ '.git/HEAD': '', ...filesBelow(`${name}/a`, portableFiles()) });
  await init({ folder: join(top, name), ci: true });
  expect(parse(textIn(top, WORKFLOW)).env.SOURCE).toBe(`./${name}`);
  expect(existsSync(join(top, name, 'plugin.json'))).toBe(false);
  await expect(init({ folder: join(top, '${{ github.token }}'), ci: true })).rejects.toThrow(/as an expression/);
});

test('an edited workflow is never replaced', async () => {
  const folder = folderWith({ [WORKFLOW]: 'mine' });
  await expect(init({ folder, ci: true })).rejects.toThrow(/exists already/);
  expect(contentsOf(folder)).toEqual({ [WORKFLOW]: 'mine' });
});

test('a checkout that converts line ends gets the same bytes, and the author’s own rules still win', async () => {
  const folder = pluginFolder({
    skills: ['a'],
    files: { '.gitattributes': '\ufeff*.ps1 eol=crlf\r\n', 'run.ps1': 'a\n' },
  });
  await init({ folder, ci: true });
  commit(folder, {});
  const clone = newFolder();
  git(folder, 'clone', '--config', 'core.autocrlf=true', folder, clone);
  expect([textIn(clone, 'skills/a/SKILL.md'), textIn(clone, 'run.ps1')]).toEqual([skillText('a'), 'a\r\n']);
});

test('no script of the action or the workflow holds an expression', async () => {
  const folder = newFolder();
  await init({ folder, ci: true });
  const jobs = [parse(textIn(projectRoot, 'action.yml')).runs, ...Object.values(parse(textIn(folder, WORKFLOW)).jobs)];
  const scripts = jobs.flatMap(({ steps }) => steps.flatMap(({ run }) => run ?? []));
  expect(scripts.length).toBeGreaterThan(10);
  expect(scripts.join('\n')).not.toContain('${{');
});
