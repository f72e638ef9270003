import { copyFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { textFile } from '../../../src/base/tree/file.js';
import { addReports, assertRoomForReports } from '../../../src/emit/output/output-folder.js';
import { build, convert, pack } from '../../../src/index.js';
import { OUTPUT_MARKER } from '../../../src/model/settings.js';
import { verifyRelease } from '../../../src/pack/verify-release.js';
import { commit } from '../../source/repositories.js';
import { contentsOf, folderWith, jsonIn, Link, newFolder, pathsIn, textIn } from '../../support/folders.js';
import { codesOf, pluginFolder, skillText } from '../../support/plugins.js';
import firstRelease from './first-release.json';

const targets = ['claude-code'];
const SKILL = 'claude-code/demo/skills/a/SKILL.md';
const MINE = { 'README.md': 'mine', CNAME: 'example.com', '.github/workflows/pages.yml': 'mine' };

async function builtOnce(plugin = { skills: ['a'] }) {
  const options = { source: pluginFolder(plugin), out: newFolder(), targets };
  await build(options);
  return options;
}

describe('a file that plugport did not write', () => {
  test('stays through a build, and does not make the output stale', async () => {
    const options = await builtOnce();
    folderWith(MINE, options.out);
    expect(await build({ ...options, check: true })).toMatchObject({ ok: true, diagnostics: [] });
    rmSync(join(options.source, 'skills'), { recursive: true });
    expect((await build(options)).diagnostics).toEqual([]);
    expect(contentsOf(options.out)).toMatchObject(MINE);
    expect(existsSync(join(options.out, 'claude-code/demo/skills'))).toBe(false);
  });

  test('is a warning in a bundle or a release, which are published whole', async () => {
    const options = await builtOnce();
    folderWith({ 'claude-code/demo/notes.md': 'mine' }, options.out);
    expect(codesOf(await build({ ...options, check: true }))).toEqual(['foreign-file-in-output']);
    expect(codesOf(await pack(options))).toEqual(['foreign-file-in-output']);
    expect(pathsIn(join(options.out, 'claude-code'))).toEqual(['demo/notes.md']);
  });

  test.each([
    ['a file', { 'portable/demo/plugin.json': 'mine' }],
    ['a file in place of a folder', { portable: 'mine' }],
    ['a folder in place of a file', { 'portable/demo/plugin.json/notes': 'mine' }],
    ['a link', { portable: new Link('claude-code') }],
  ])('stops the build when it is in the way: %s', async (_, files) => {
    const options = await builtOnce();
    const before = contentsOf(folderWith(files, options.out));
    await expect(build({ ...options, targets: ['portable'] })).rejects.toThrow(/portable.* is in the way/);
    expect(contentsOf(options.out)).toEqual(before);
  });

  test('is safe from a marker that names it, in the folder or outside', async () => {
    const [options, outside] = [await builtOnce(), folderWith({ thesis: 'mine' })];
    const marker = jsonIn(options.out, OUTPUT_MARKER);
    const files = { ...marker.files, 'away/thesis': '0', [join('..', outside.split('/').at(-1), 'thesis')]: '0' };
    folderWith({ [OUTPUT_MARKER]: { ...marker, files }, away: new Link(outside) }, options.out);
    await build(options);
    expect(contentsOf(outside)).toEqual({ thesis: 'mine' });
  });

  test('is safe from a link in place of the work folder', async () => {
    const [options, outside] = [await builtOnce(), folderWith({ 'staging/thesis': 'mine' })];
    folderWith({ '.plugport/work': new Link(outside) }, options.out);
    await expect(build(options)).rejects.toThrow('is a link');
    expect(contentsOf(outside)).toEqual({ 'staging/thesis': 'mine' });
  });
});

test.each([build, pack, convert])('an archive in the output folder is refused as the source', async (command) => {
  const out = newFolder();
  const { plugins } = await pack({ source: pluginFolder({ skills: ['a'] }), out, targets: ['portable'] });
  const before = contentsOf(out);
  await expect(command({ source: plugins[0].artifacts[0].path, out })).rejects.toThrow(/holds the source|not empty/);
  expect(contentsOf(out)).toEqual(before);
});

test('a file and a folder can trade places', async () => {
  const options = await builtOnce({ files: { a: 'file', 'b/c': 'below' } });
  await build({ ...options, source: pluginFolder({ files: { 'a/c': 'below', b: 'file' } }) });
  expect(contentsOf(join(options.out, 'claude-code/demo'))).toMatchObject({ 'a/c': 'below', b: 'file' });
});

describe('a hand edit in an output folder', () => {
  test('is replaced with a warning, and kept where git does not take it', async () => {
    const options = await builtOnce();
    folderWith({ [SKILL]: 'edited' }, options.out);
    expect(codesOf(await build(options))).toEqual(['generated-file-edited']);
    expect(contentsOf(options.out)).toMatchObject({
      [SKILL]: skillText('a'),
      [`.plugport/kept/run/${SKILL}`]: 'edited',
      '.plugport/kept/.gitignore': '*\n',
    });
  });

  test('leaves a release that verifies', async () => {
    const options = { source: pluginFolder({ skills: ['a'] }), out: newFolder(), targets };
    await pack(options);
    folderWith({ SHA256SUMS: 'edited' }, options.out);
    expect(codesOf(await pack(options))).toEqual(['generated-file-edited']);
    expect(verifyRelease(options.out).diagnostics).toEqual([]);
  });

  test('needs no copy when it is committed', async () => {
    const options = await builtOnce();
    commit(options.out, { [SKILL]: 'edited' });
    expect((await build(options)).diagnostics).toMatchObject([{ message: expect.stringContaining('last commit') }]);
    expect(existsSync(join(options.out, '.plugport'))).toBe(false);
  });

  test("is not what git's CRLF is", async () => {
    const options = await builtOnce();
    folderWith({ [SKILL]: skillText('a').replaceAll('\n', '\r\n') }, options.out);
    expect((await build(options)).diagnostics).toEqual([]);
  });
});

test('a marker from a later release is refused by name', async () => {
  const out = folderWith({ [OUTPUT_MARKER]: { formatVersion: 2 } });
  await expect(build({ source: pluginFolder(), out })).rejects.toThrow('is from a later plugport');
});

describe('a folder that the first release wrote', () => {
  const source = () => folderWith(firstRelease.inPlace);

  test("is built into again: the user's files stay, and what may be theirs is kept", async () => {
    const out = folderWith({ ...firstRelease.built, ...MINE, 'claude-code/demo/notes.md': 'mine' });
    const options = { source: pluginFolder({ skills: ['b'] }), out, targets };
    expect(await build(options)).toMatchObject({ ok: true, diagnostics: [{ code: 'copy-kept' }] });
    expect(contentsOf(out)).toMatchObject({ ...MINE, '.plugport/kept/run/claude-code/demo/notes.md': 'mine' });
    const fresh = (await builtOnce({ skills: ['b'] })).out;
    expect(contentsOf(join(out, 'claude-code'))).toEqual(contentsOf(join(fresh, 'claude-code')));
  });

  test('is not stale for its marker', async () => {
    const options = await builtOnce();
    folderWith({ [OUTPUT_MARKER]: firstRelease.built[OUTPUT_MARKER] }, options.out);
    expect(await build({ ...options, check: true })).toMatchObject({ ok: true, diagnostics: [] });
  });

  test('is packed into again: only what its sums list goes', async () => {
    const files = Object.entries(firstRelease.packed).map(([path, { base64 }]) => [
      path,
      base64 ? Buffer.from(base64, 'base64') : firstRelease.packed[path],
    ]);
    const out = folderWith(Object.fromEntries(files));
    copyFileSync(join(out, 'demo-1.0.0-portable.zip'), join(out, 'mine.zip'));
    await pack({ source: source(), out, targets });
    expect(readdirSync(out).filter((name) => /portable|mine|^\.plugport$/.test(name))).toEqual(['mine.zip']);
  });
});

describe('reports', () => {
  const reports = (text) => new Map(['matrix.md', 'badge.svg'].map((name) => [name, textFile(text)]));

  test('go beside what a folder holds without marking it, run after run', async () => {
    const out = folderWith(MINE);
    expect([await addReports(out, reports('one')), await addReports(out, reports('two'))]).toEqual([[], []]);
    expect(contentsOf(out)).toEqual({
      ...MINE,
      '.plugport-reports.json': expect.any(String),
      'matrix.md': 'two',
      'badge.svg': 'two',
    });
  });

  test("never replace a user's file of the same name", async () => {
    const out = folderWith({ 'badge.svg': 'mine' });
    expect(() => assertRoomForReports(out, ['matrix.md', 'badge.svg'])).toThrow('badge.svg is in the way');
    await expect(addReports(out, reports('one'))).rejects.toThrow('badge.svg is in the way');
    expect(contentsOf(out)).toEqual({ 'badge.svg': 'mine' });
  });

  test('replace those of the first release, and are listed from then on', async () => {
    const marker = { formatVersion: 1, writtenBy: 'plugport test' };
    const out = folderWith({ [OUTPUT_MARKER]: marker, 'matrix.md': 'old', 'badge.svg': 'old' });
    expect(await addReports(out, reports('one'), () => true)).toMatchObject([{ code: 'copy-kept' }]);
    expect([await addReports(out, reports('two')), textIn(out, 'matrix.md')]).toEqual([[], 'two']);
  });

  test('leave a build in the same folder alone', async () => {
    const options = await builtOnce();
    await addReports(options.out, reports('one'));
    expect(Object.keys(jsonIn(options.out, OUTPUT_MARKER).files)).toEqual(expect.arrayContaining([SKILL, 'badge.svg']));
  });
});
