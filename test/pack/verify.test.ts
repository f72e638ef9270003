import { chmodSync, copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { verify } from '../../src/commands/verify.js';
import { isRelease } from '../../src/pack/find-release.js';
import { portableArchives, verifyRelease } from '../../src/pack/verify-release.js';
import { cli } from '../support/cli.js';
import { folderWith, newFolder, pathsIn, textIn } from '../support/folders.js';
import { checked } from '../support/library.js';
import { pluginFolder, skillText } from '../support/plugins.js';
import { flipByte, packed, SAMPLE, STORED_RELEASE, sumOfFile, unpacked } from './releases.js';

const ARCHIVE = 'demo-1.0.0-portable.zip';
const MANIFEST = 'plugport-release.json';
let original: Awaited<ReturnType<typeof packed>>;
beforeAll(async () => {
  original = await packed(SAMPLE, { targets: ['portable', 'claude-code'] });
});

function copyOf(folder = original.out) {
  const copy = newFolder();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

const faults = async (release, options = {}) =>
  (await verify(ADAPTERS, { release, ...options })).diagnostics.map(({ code, path }) => [code, path && basename(path)]);

/** Makes SHA256SUMS agree with a changed file, as someone who replaced it would. */
function resum(folder, name) {
  const sums = textIn(folder, 'SHA256SUMS').replace(new RegExp(`^\\w+(?=  ${name})`, 'm'), sumOfFile(folder, name));
  writeFileSync(join(folder, 'SHA256SUMS'), sums);
}

test('the command line exits 0 for a whole release, 1 for a damaged one, and 2 for none', () => {
  const folder = copyOf();
  expect(cli(['verify', folder])).toMatchObject({
    status: 0,
    stdout: '✓ demo 1.0.0: 4 files intact; no signer checked\n',
  });
  flipByte(join(folder, ARCHIVE));
  expect(cli(['verify', folder])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(`${ARCHIVE} has the SHA-256`),
  });
  expect(cli(['verify']).status).toBe(2);
});

test('any flipped bit of any file fails', () => {
  const folder = copyOf();
  const names = pathsIn(folder).filter((name) => !name.startsWith('.'));
  const flips = fc.property(fc.constantFrom(...names), fc.nat(), fc.nat(7), (name, at, bit) => {
    const bytes = readFileSync(join(original.out, name));
    bytes[at % bytes.length] ^= 1 << bit;
    writeFileSync(join(folder, name), bytes);
    expect(verifyRelease(folder).ok).toBe(false);
    copyFileSync(join(original.out, name), join(folder, name));
  });
  fc.assert(flips);
  expect(verifyRelease(folder).ok).toBe(true);
});

test.each([ARCHIVE, MANIFEST, 'SHA256SUMS'])('a missing %s is named', async (name) => {
  const folder = copyOf();
  rmSync(join(folder, name));
  expect(await faults(folder)).toEqual([['release-file-missing', name]]);
  expect(isRelease(folder)).toBe(true);
});

test('an added file is named', async () => {
  expect(await faults(folderWith({ 'linux.demo.tar.gz': '' }, copyOf()))).toEqual([
    ['release-file-unlisted', 'linux.demo.tar.gz'],
  ]);
});

test('the sums and the manifest must agree', async () => {
  const [replaced, removed] = [copyOf(), copyOf()];
  flipByte(join(replaced, ARCHIVE));
  resum(replaced, ARCHIVE);
  expect(await faults(replaced)).toEqual([['release-file-changed', ARCHIVE]]);
  rmSync(join(removed, ARCHIVE));
  writeFileSync(join(removed, 'SHA256SUMS'), textIn(removed, 'SHA256SUMS').replace(/^.*portable.*\n/m, ''));
  expect(await faults(removed)).toEqual([['release-file-missing', ARCHIVE]]);
});

test('one archive needs only the sums and the manifest beside it', async () => {
  const folder = folderWith({ 'unrelated.zip': '' }, copyOf());
  rmSync(join(folder, 'demo-1.0.0-claude-code.zip'));
  const archive = join(folder, ARCHIVE);
  expect(portableArchives(verifyRelease(archive))).toEqual([{ name: 'demo', version: '1.0.0', path: archive }]);
  expect([archive, join(folder, 'unrelated.zip'), original.source].map(isRelease)).toEqual([true, false, false]);
  expect(await faults(join(folder, 'unrelated.zip'))).toEqual([['release-file-unlisted', 'unrelated.zip']]);
  flipByte(archive);
  expect(await faults(archive)).toEqual([['release-file-changed', ARCHIVE]]);
  expect(portableArchives(verifyRelease(archive))).toEqual([]);
});

test('sums that Windows saved again still count', async () => {
  const folder = copyOf();
  writeFileSync(join(folder, 'SHA256SUMS'), `\ufeff${textIn(folder, 'SHA256SUMS').replaceAll('\n', '\r\n')}`);
  expect(await faults(folder)).toEqual([]);
});

test.each([
  ['a later format', (manifest) => ({ ...manifest, formatVersion: 2 }), /format version 2/],
  [
    'a path for a name',
    (manifest) => ({ ...manifest, assets: [{ ...manifest.assets[0], name: '../x' }] }),
    /assets\.0\.name/,
  ],
  ['a list', () => [], /must be an object/],
])('a manifest with %s is refused', (_, change, message) => {
  const folder = folderWith({ [MANIFEST]: change(original.manifest()) }, copyOf());
  resum(folder, MANIFEST);
  expect(verifyRelease(folder).diagnostics).toMatchObject([
    { code: 'release-invalid', message: expect.stringMatching(message) },
  ]);
});

test('with signers, a release must be signed', async () => {
  expect(await faults(original.out, { signers: 'allowed' })).toEqual([['signature-invalid', 'SHA256SUMS.sig']]);
});

test('a stored release of format 1 verifies, and opens', async () => {
  const verification = verifyRelease(join(await unpacked(STORED_RELEASE), 'release'));
  expect(verification).toMatchObject({ ok: true, manifest: { plugins: [{ name: 'stored', version: '1.0.0' }] } });
  expect((await checked(await unpacked(portableArchives(verification)[0].path))).skills).toEqual(['greet']);
});

describe('--source', () => {
  test('makes the release again with the flags that it was packed with', async () => {
    const flags = { targets: ['cursor', 'gemini-cli'], launcher: 'node', catalog: 'team', platform: 'win32' };
    const { out, source } = await packed(SAMPLE, flags);
    for (const release of [out, join(out, 'win32.demo.zip')]) {
      expect(await verify(ADAPTERS, { release, source: copyOf(source) })).toMatchObject({ ok: true, reproduced: true });
    }
  });

  test('names each file that differs', async () => {
    const source = folderWith(
      { added: '', 'skills/alpha/SKILL.md': skillText('alpha', '', 'Other.') },
      copyOf(original.source),
    );
    rmSync(join(source, 'docs'), { recursive: true });
    chmodSync(join(source, 'bin/serve'), 0o644);
    const { ok, diagnostics } = await verify(ADAPTERS, { release: join(original.out, ARCHIVE), source });
    expect([ok, ...diagnostics.map(({ message }) => message)]).toEqual([
      false,
      'added ships from the source, and is not in the release.',
      'bin/serve is executable only in the release.',
      'docs/é long.md is in the release, and does not ship from the source.',
      'skills/alpha/SKILL.md has other bytes in the source than in the release.',
      `The source does not give the release's ${ARCHIVE}.`,
    ]);
  });

  test('catches an archive that was replaced together with its sums', async () => {
    const folder = copyOf();
    flipByte(join(folder, ARCHIVE));
    const manifest = original.manifest();
    manifest.assets[0].sha256 = sumOfFile(folder, ARCHIVE);
    folderWith({ [MANIFEST]: manifest }, folder);
    for (const name of [ARCHIVE, MANIFEST]) resum(folder, name);
    expect(await faults(folder)).toEqual([]);
    expect(await faults(folder, { source: original.source })).toEqual([['rebuild-differs', undefined]]);
  });

  test('fails for a source without the plugin', async () => {
    expect(await faults(original.out, { source: pluginFolder({ name: 'other' }) })).toEqual([
      ['rebuild-differs', undefined],
    ]);
  });
});
