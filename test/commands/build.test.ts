import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replaceOutput } from '../../src/emit/output/output-folder.js';
import * as plugport from '../../src/index.js';
import { OUTPUT_MARKER } from '../../src/model/settings.js';
import { contentsOf, folderWith, jsonIn, newFolder, pathsIn, projectRoot } from '../support/folders.js';
import { built } from '../support/library.js';
import { filesBelow, pluginFolder, portableFiles, remote, skillText } from '../support/plugins.js';

const example = join(projectRoot, 'examples', 'notes');

test('two builds from two paths give the same files and run bits', async () => {
  const [copy, first, second] = [newFolder(), newFolder(), newFolder()];
  cpSync(example, copy, { recursive: true });
  await plugport.build({ source: example, out: first });
  await plugport.build({ source: copy, out: second });
  expect(contentsOf(second)).toEqual(contentsOf(first));
  expect(contentsOf(first)['codex/notes/server/notebook.mjs']).toMatch(/^x /);
});

test('a build replaces its earlier output as a whole, and never ships it', async () => {
  const source = pluginFolder({ skills: ['a'] });
  const out = join(source, 'market');
  await plugport.build({ source, out });
  await plugport.build({ source, out, targets: ['portable'] });
  expect(pathsIn(out)).toEqual([
    '.plugport-output.json',
    'portable/demo/plugin.json',
    'portable/demo/skills/a/SKILL.md',
  ]);
});

test('a folder that plugport did not write is refused', async () => {
  const out = folderWith({ 'thesis.tex': 'mine' });
  await expect(plugport.build({ source: example, out })).rejects.toThrow(/plugport did not write it/);
  expect(contentsOf(out)).toEqual({ 'thesis.tex': 'mine' });
});

test('`check` writes nothing, and fails when the output is stale', async () => {
  const [source, out] = [pluginFolder({ skills: ['a'] }), newFolder()];
  await plugport.build({ source, out });
  expect((await plugport.build({ source, out, check: true })).ok).toBe(true);
  const before = contentsOf(out);
  folderWith({ 'skills/b/SKILL.md': skillText('b') }, source);
  expect(await plugport.build({ source, out, check: true })).toMatchObject({
    ok: false,
    diagnostics: [{ code: 'output-stale' }],
  });
  expect(contentsOf(out)).toEqual(before);
});

test('many plugins make one marketplace, and a rejected one does not stop the others', async () => {
  const source = folderWith({
    ...filesBelow('a', portableFiles({ name: 'one' })),
    ...filesBelow('group/b', portableFiles({ name: 'two' })),
    'c/plugin.json': '{',
  });
  const out = newFolder();
  expect((await plugport.build({ source, out, catalog: 'Acme Tools' })).ok).toBe(false);
  expect(jsonIn(out, '.claude-plugin/marketplace.json')).toMatchObject({
    name: 'acme-tools',
    plugins: [{ source: './claude-code/one' }, { source: './claude-code/two' }],
  });
});

test('two plugins with one name are refused with both paths', async () => {
  const source = folderWith({ ...filesBelow('left', portableFiles()), ...filesBelow('right', portableFiles()) });
  await expect(plugport.build({ source, out: newFolder() })).rejects.toThrow(/left and .*right are both named "demo"/);
});

test('`strict` fails on lost behaviour, and not on lost metadata', async () => {
  const strict = { strict: true };
  expect((await built('codex', { servers: { s: remote({ type: 'sse' }) } }, strict)).ok).toBe(false);
  expect((await built('gemini-cli', { manifest: { license: 'MIT' } }, strict)).ok).toBe(true);
});

test('a failure while writing leaves the earlier output', async () => {
  const out = folderWith({ [OUTPUT_MARKER]: '{}', old: 'old' });
  const failing = replaceOutput(out, (staged) => {
    folderWith({ half: '' }, staged);
    throw new Error('disk full');
  });
  await expect(failing).rejects.toThrow('disk full');
  expect(contentsOf(out)).toEqual({ [OUTPUT_MARKER]: '{}', old: 'old' });
});
