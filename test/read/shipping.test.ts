import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contentsOf, folderWith, Link } from '../support/folders.js';
import { built, checked } from '../support/library.js';
import { pluginFolder, skillText, stdio } from '../support/plugins.js';

const shipped = async (plugin) => (await built('portable', plugin)).paths.filter((path) => path !== 'plugin.json');

test('secrets, version control, litter, output and ignored files stay behind', async () => {
  const behind = ['.env', 'a/.env.local', '.git/config', '.DS_Store', 'plugport-out/x', 'last.zip', 'a/cache/x'];
  const files = Object.fromEntries([...behind, '.env.example', 'a/keep.zip'].map((path) => [path, '']));
  const ignores = { '.gitignore': '*.zip\n', 'a/.gitignore': 'cache/\n!keep.zip\n' };
  expect(await shipped({ files: { ...files, ...ignores } })).toEqual([
    '.env.example',
    '.gitignore',
    'a/.gitignore',
    'a/keep.zip',
  ]);
});

test('`files` ships what it names, ignored or not, and the parts', async () => {
  const files = { '.gitignore': 'dist\n', 'dist/a.js': '', 'dist/a.map': '', 'src/a.ts': '' };
  const settings = { files: ['dist'], exclude: ['*.map'] };
  expect(await shipped({ skills: ['a'], settings, files })).toEqual(['dist/a.js', 'skills/a/SKILL.md']);
});

test('a server that needs an ignored file is an error that names the fix', async () => {
  const { diagnostics } = await checked({
    servers: { s: stdio({ args: ['${PLUGIN_ROOT}/dist/a.js'] }) },
    files: { '.gitignore': 'dist\n', 'dist/a.js': '' },
  });
  expect(diagnostics).toMatchObject([{ code: 'file-left-out', hint: expect.stringContaining('"files": ["dist"]') }]);
});

test('a linked skill becomes a copy', async () => {
  const files = { 'shared/a/SKILL.md': skillText('a'), 'skills/a': new Link('../shared/a') };
  const { folder } = await built('codex', { files });
  expect(contentsOf(folder)['skills/a/SKILL.md']).toBe(skillText('a'));
});

test('a link out of the root is refused, and its skill still ships', async () => {
  const outside = folderWith({ 'secret.md': 'secret' });
  const bundle = await built('portable', {
    skills: ['a'],
    files: { 'skills/a/notes.md': new Link(join(outside, 'secret.md')) },
  });
  expect(bundle).toMatchObject({ ok: false, paths: ['plugin.json', 'skills/a/SKILL.md'] });
  expect(bundle.diagnostics).toMatchObject([{ code: 'path-outside-root', file: 'skills/a/notes.md' }]);
});

test('a link does not smuggle a .env file in', async () => {
  expect(await shipped({ files: { '.env': 'KEY=1', 'config.txt': new Link('.env') } })).toEqual([]);
});

test('an empty working folder is kept', async () => {
  const source = pluginFolder({ servers: { s: stdio({ cwd: './work' }) } });
  mkdirSync(join(source, 'work'));
  expect(await shipped(source)).toContain('work/.keep');
});
