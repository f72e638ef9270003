import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { check, init } from '../../src/index.js';
import { Runner } from '../clients/runner.js';
import { BIN } from '../support/cli.js';
import { folderWith, newFolder, pathsIn, textIn } from '../support/folders.js';
import { codesOf, filesBelow, portableFiles, stdio } from '../support/plugins.js';

test.each([
  ['plain', 'plugport-out', []],
  ['typescript', 'node_modules', ['dependencies-missing', 'dependencies-missing']],
  ['python', '.venv', []],
  ['remote', 'node_modules', []],
])('the %s template has a server, a scenario and a fitting .gitignore', async (template, ignored, beforeInstall) => {
  const folder = join(newFolder(), 'My Plugin');
  const { ok, plugins } = await init({ folder, template });
  expect([ok, plugins]).toMatchObject([true, [{ name: 'my-plugin', servers: ['greeter'], diagnostics: [] }]]);
  expect(pathsIn(folder)).toContain('dev.plugport/scenarios/greet.yaml');
  expect(textIn(folder, '.gitignore')).toContain(ignored);
  expect(codesOf((await check({ source: folder })).plugins[0])).toEqual(beforeInstall);
});

test("a template replaces no file of the folder's, and an unknown one is refused", async () => {
  const folder = folderWith({ 'package.json': { name: 'mine' } });
  await expect(init({ folder, template: 'typescript' })).rejects.toThrow(/package.json exists already/);
  await expect(init({ folder, template: 'rust' })).rejects.toThrow(/no template/);
  expect(pathsIn(folder)).toEqual(['package.json']);
});

test.skipIf(process.platform === 'win32').each([
  ['each plugin', {}],
  ['a workspace', { 'package.json': { workspaces: ['plugins/*'] } }],
])('the generated workflow installs the dependencies of %s', async (_, atTop) => {
  const plugin = (name) =>
    filesBelow(`plugins/${name} one`, {
      ...portableFiles({
        name,
        servers: { s: stdio({ args: ['${PLUGIN_ROOT}/s.mjs'] }) },
        settings: { bundle: ['s'] },
      }),
      'package.json': { name, dependencies: { shared: 'file:../../shared' } },
      's.mjs': "import 'shared';",
    });
  const shared = filesBelow('shared', { 'package.json': { name: 'shared', version: '1.0.0' }, 'index.js': '' });
  const top = folderWith({
    '.git/HEAD': '',
    '.gitignore': 'node_modules',
    ...atTop,
    ...shared,
    ...plugin('a'),
    ...plugin('b'),
  });
  await init({ folder: top, ci: true });
  expect((await check({ source: top })).ok).toBe(false);

  const bin = newFolder();
  symlinkSync(BIN, join(bin, 'plugport'));
  const { env, jobs } = parse(textIn(top, '.github/workflows/plugport.yml'));
  const variables = { ...env, PATH: [bin, process.env.PATH].join(delimiter), npm_config_offline: 'true' };
  const runner = new Runner(top, variables, {});
  expect(runner.run(jobs.build.steps.find(({ name }) => name === 'Build the plugin')), runner.log).toBe(0);
  expect((await check({ source: top })).plugins.map(codesOf)).toEqual([[], []]);
});
