import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pack, verify } from '../../src/index.js';
import { commit } from '../source/repositories.js';
import { folderWith, newFolder, pathsIn } from '../support/folders.js';
import { pluginFolder, stdio } from '../support/plugins.js';
import { findingsOf, newMachine } from './machine.js';

const source = (settings) =>
  pluginFolder({
    settings,
    servers: { db: stdio({ args: ['${PLUGIN_ROOT}/dist/a.mjs'] }) },
    files: {
      '.gitignore': settings ? 'node_modules\ndist' : 'node_modules',
      'dist/a.mjs': "import word from 'word';\nconsole.log(word);",
      'node_modules/word/package.json': { name: 'word', version: '1.0.0' },
      'node_modules/word/index.js': "module.exports = 'one';",
    },
  });

test('a release of a bundled server installs, updates and rolls back with no node_modules', async () => {
  const [machine, folder, out] = [newMachine(), source({ bundle: ['db'] }), join(newFolder(), 'release')];
  const says = () => String(execFileSync(process.execPath, [join(machine.inCursor(), 'dist/a.plugport.mjs')])).trim();
  const first = await pack({ source: folder, out, targets: ['portable'] });
  const installed = await machine.install(out, ['cursor']);
  expect([findingsOf(installed), installed.plugins[0].digest, says()]).toEqual([[], first.plugins[0].digest, 'one']);

  folderWith({ 'node_modules/word/index.js': "module.exports = 'two';" }, folder);
  await pack({ source: folder, out, targets: ['portable'] });
  rmSync(folder, { recursive: true });
  expect([(await verify({ release: out })).ok, (await machine.update({ allowWidening: true })).ok, says()]).toEqual([
    true,
    true,
    'two',
  ]);
  expect([(await machine.rollback()).ok, says(), findingsOf(await machine.doctor())]).toEqual([true, 'one', []]);
  expect(pathsIn(machine.root).filter((path) => path.includes('node_modules'))).toEqual([]);
});

test('its folder installs too, and its repository, which has no packages, does not', async () => {
  const [machine, folder] = [newMachine(), source({ bundle: ['db'], files: ['dist'] })];
  commit(folderWith({ '.gitignore': 'node_modules' }, folder), {});
  const refused = await machine.install(folder, ['cursor'], { ref: 'HEAD' });
  expect([refused.ok, findingsOf(refused), pathsIn(machine.home)]).toEqual([false, ['dependencies-missing'], []]);
  expect(findingsOf(await machine.install(folder, ['cursor']))).toEqual([]);
  expect(findingsOf(await machine.doctor())).toEqual([]);
});

test('install and doctor warn of a server whose package does not ship', async () => {
  const machine = newMachine();
  expect(findingsOf(await machine.install(source(), ['cursor']))).toEqual(['import-unresolved']);
  expect(findingsOf(await machine.doctor())).toEqual(['import-unresolved']);
});
