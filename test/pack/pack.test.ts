import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { build } from '../../src/commands/build.js';
import { verify } from '../../src/commands/verify.js';
import { cli } from '../support/cli.js';
import { contentsOf, folderWith, jsonIn, newFolder, pathsIn, textIn } from '../support/folders.js';
import { filesBelow, pluginFolder, portableFiles } from '../support/plugins.js';
import { expectRefused, packed, SAMPLE, sumOfFile, unpacked } from './releases.js';

const namesIn = (folder) => pathsIn(folder).filter((name) => !name.startsWith('.'));
const two = (version = '2.0.0') =>
  folderWith({
    ...filesBelow('plugins/one', portableFiles({ name: 'one', skills: ['a'] })),
    ...filesBelow('plugins/two', portableFiles({ name: 'two', skills: ['b'], manifest: { version } })),
  });

describe('a release for every target', () => {
  let release: Awaited<ReturnType<typeof packed>>;
  let marketplace: string;
  beforeAll(async () => {
    release = await packed(SAMPLE, { targets: ['all'] });
    marketplace = join(newFolder(), 'out');
    await build(ADAPTERS, { source: release.source, out: marketplace });
  });

  test('has each client’s form, and one file for identical bundles', () => {
    expect(namesIn(release.out)).toEqual([
      'SHA256SUMS',
      'darwin.demo.tar.gz',
      'demo-1.0.0-claude-code.zip',
      'demo-1.0.0-cursor.zip',
      'demo-1.0.0-marketplace.tar.gz',
      'demo-1.0.0-openclaw.tgz',
      'demo-1.0.0-opencode.zip',
      'demo-1.0.0-pi.zip',
      'demo-1.0.0-portable.zip',
      'demo-1.0.0-vscode.vsix',
      'demo-1.0.0-vscode.zip',
      'linux.demo.tar.gz',
      'plugport-release.json',
      'win32.demo.zip',
    ]);
    expect(release.archiveOf('codex')).toBe(release.archiveOf('portable'));
  });

  test('holds exactly what `build` writes', async () => {
    const inside = { vsix: 'extension/plugin', tgz: 'demo' };
    for (const { target, path } of release.plugins[0].artifacts) {
      const folder = join(await unpacked(path), inside[path.split('.').at(-1)] ?? '');
      expect(contentsOf(folder), path).toEqual(contentsOf(join(marketplace, target, 'demo')));
    }
    // Only on disk does the marker list the files.
    const expected = { ...contentsOf(marketplace), '.plugport-output.json': expect.any(String) };
    expect(contentsOf(await unpacked(release.marketplace.path))).toEqual(expected);
  });

  test('gives the same sums in the report, the manifest and SHA256SUMS', () => {
    const names = namesIn(release.out).slice(1);
    expect(textIn(release.out, 'SHA256SUMS')).toBe(
      names.map((name) => `${sumOfFile(release.out, name)}  ${name}\n`).join(''),
    );
    for (const { path, sha256 } of [...release.plugins[0].artifacts, release.marketplace])
      expect(sha256).toBe(sumOfFile(path));
    const { assets, plugins } = release.manifest();
    expect(assets.map(({ name, sha256 }) => [name, sha256]).sort()).toEqual(
      names.filter((name) => !name.endsWith('.json')).map((name) => [name, sumOfFile(release.out, name)]),
    );
    expect(plugins[0].files).toContainEqual({
      path: 'bin/serve',
      sha256: sumOfFile(release.source, 'bin/serve'),
      executable: true,
    });
    expect(plugins[0].targets['claude-code']).toEqual({
      ...release.plugins[0].targets['claude-code'],
      assets: ['demo-1.0.0-claude-code.zip'],
    });
  });

  test('does not name the system in a gzip header', () => {
    expect([...readFileSync(release.marketplace.path).subarray(3, 10)]).toEqual([0, 0, 0, 0, 0, 0, 3]);
  });
});

test('a file of several megabytes is streamed whole into both formats', async () => {
  const large = Buffer.from(Uint32Array.from({ length: 700_001 }, (_, index) => index >> 6).buffer);
  const release = await packed(
    { files: { 'a.bin': large, 'b.txt': 'after', empty: '' } },
    { targets: ['portable', 'openclaw'] },
  );
  for (const folder of [
    await unpacked(release.archiveOf('portable')),
    join(await unpacked(release.archiveOf('openclaw')), 'demo'),
  ]) {
    expect(readFileSync(join(folder, 'a.bin')).equals(large)).toBe(true);
    expect([textIn(folder, 'b.txt'), textIn(folder, 'empty')]).toEqual(['after', '']);
  }
});

test.each([
  ['goes missing', (file) => rmSync(file), /ENOENT/],
  ['grows', (file) => appendFileSync(file, 'more'), /changed while/],
  ['gets shorter', (file) => writeFileSync(file, 'short'), /changed while/],
])('a large file that %s meanwhile fails the run, and the last release stays', async (_, damage, message) => {
  for (const target of ['portable', 'openclaw']) {
    const { source, out } = await packed({ files: { 'a.txt': 'first' } });
    const before = contentsOf(out);
    folderWith({ 'large.bin': Buffer.alloc(2 ** 21) }, source);
    const onProgress = ({ step }) =>
      step === 'archiving' && existsSync(join(source, 'large.bin')) && damage(join(source, 'large.bin'));
    await expect(packed(source, { out, targets: [target], onProgress })).rejects.toThrow(message);
    expect(contentsOf(out)).toEqual(before);
  }
});

test('an ignored file, .env, .git and the last release do not ship, and a dry run says why', async () => {
  const source = pluginFolder({
    files: { '.gitignore': 'notes.txt\n', 'notes.txt': '', '.env': 'A=1', '.git/config': '' },
  });
  await packed(source, { out: join(source, 'old') });
  const before = contentsOf(source);
  const { status, stdout } = cli(['pack', '--dry-run', '--target', 'portable'], { cwd: source });
  expect(status).toBe(0);
  expect(stdout).toMatch(/Ships in demo.*\n\.gitignore +10 B\nplugin\.json +\d+ B\n\nLeft out/);
  expect(stdout).toMatch(
    /\.env +\.env files never ship\n\.git +it belongs.*\nnotes\.txt +a \.gitignore.*\nold +it is plugport's own/,
  );
  expect(contentsOf(source)).toEqual(before);
  expect(pathsIn(await unpacked((await packed(source)).archiveOf('portable')))).toEqual(['.gitignore', 'plugin.json']);
});

test('a new release replaces the last, and never a folder of the user’s', async () => {
  const { out } = await packed({});
  await packed({ manifest: { version: '1.1.0' } }, { out });
  expect(namesIn(out)).toEqual(['SHA256SUMS', 'demo-1.1.0-portable.zip', 'plugport-release.json']);
  await expect(packed({}, { out: folderWith({ 'mine.txt': '' }) })).rejects.toThrow(/did not write it/);
});

describe('writes nothing', () => {
  test('on a `check` error', async () => {
    expectRefused(await packed({ skills: ['good'], files: { 'skills/bad/SKILL.md': '' } }), 'skill-frontmatter');
  });

  test.each(['a:b.md', 'docs/a\\b.md'])('when %s would be renamed', async (name) => {
    expectRefused(await packed({ files: { [name]: '' } }), 'name-not-archivable');
  });

  test.each(['v1.0.1', 'v1.0', 'demo@2.0.0', 'release-1.0.0'])('for the tag %s', async (tag) => {
    expectRefused(await packed({}, { tag }), 'tag-mismatch');
  });

  test('for a tag, when there is no version', async () => {
    expectRefused(await packed({ manifest: { version: undefined } }, { tag: 'v1.0.0' }), 'tag-mismatch');
  });

  test('on a warning, under --strict', async () => {
    expectRefused(await packed({ manifest: { colour: 'red' } }, { strict: true }));
  });

  test('against the policy, by flag or by variable', async () => {
    const policy = join(folderWith({ 'policy.yaml': 'formatVersion: 1\ntargets: [portable]\n' }), 'policy.yaml');
    expect((await packed({ skills: ['a'] }, { policy })).ok).toBe(true);
    expectRefused(await packed({ skills: ['a'] }, { policy, targets: ['codex'] }), 'policy-violation');
    const { status, stdout } = cli(['pack', '--target', 'portable'], {
      cwd: pluginFolder(SAMPLE),
      env: { PLUGPORT_POLICY: policy },
    });
    expect([status, stdout]).toEqual([1, expect.stringContaining('allow.commands')]);
  });
});

test.each(['v1.0.0', '1.0.0', 'demo@1.0.0', 'demo@v1.0.0'])('the tag %s gives the version 1.0.0', async (tag) => {
  expect((await packed({}, { tag })).written).toBe(true);
});

describe('a source with several plugins', () => {
  test('is one release, in which none takes Gemini CLI’s names', async () => {
    const { out, plugins } = await packed(two(), { targets: ['codex', 'gemini-cli'], catalog: 'team' });
    expect(namesIn(out).filter((name) => name.includes('-') && !name.endsWith('.json'))).toEqual([
      'one-1.0.0-codex.zip',
      'one-1.0.0-gemini-cli.zip',
      'team-marketplace.tar.gz',
      'two-2.0.0-codex.zip',
      'two-2.0.0-gemini-cli.zip',
    ]);
    expect(plugins[0].artifacts[1].note).toContain('--tag name@version');
  });

  test('releases the one that the tag names', async () => {
    expect((await packed(two(), { tag: 'two@2.0.0' })).manifest().plugins.map(({ name }) => name)).toEqual(['two']);
    await expect(packed(two(), { tag: 'tow@2.0.0' })).rejects.toThrow(/no plugin named "tow"/);
    await expect(packed(two(), { tag: 'two@2.0.0', plugin: 'one' })).rejects.toThrow(/--plugin picks/);
  });

  test('needs a plain tag to fit them all', async () => {
    expectRefused(await packed(two(), { tag: 'v1.0.0' }), 'tag-mismatch');
    expect((await packed(two('1.0.0'), { tag: 'v1.0.0' })).written).toBe(true);
  });
});

describe('--platform', () => {
  const native = { files: { 'bin/tool': Buffer.from('\x7fELF'.padEnd(64, '\0')) } };

  test('labels every archive', async () => {
    const release = await packed(native, { platform: 'linux-x64', targets: ['codex', 'gemini-cli', 'vscode'] });
    expect(release.found).toEqual([]);
    expect(release.manifest().assets.map(({ name }) => name)).toEqual([
      'demo-1.0.0-vscode-linux-x64.zip',
      'demo-1.0.0-vscode-linux-x64.vsix',
      'linux.x64.demo.tar.gz',
      'demo-1.0.0-marketplace-linux-x64.tar.gz',
    ]);
  });

  test('is suggested for a native binary', async () => {
    expect((await packed(native)).found).toMatchObject([{ code: 'platform-unlabelled', file: 'bin/tool' }]);
  });

  test('takes only the names that clients match', async () => {
    await expect(packed(native, { platform: '../x' })).rejects.toThrow(/no platform/);
  });
});

test('a name or version never leads out of the folder, or passes for a system’s asset', async () => {
  const manifest = { version: '../1 β', description: 'a <b> & c', author: { name: 'Zoë & Co' } };
  const release = await packed({ name: 'linux.tools', manifest }, { targets: ['vscode'] });
  expect(namesIn(release.out)).toContain('plugin-linux.tools-__1_-vscode.vsix');
  const vsix = await unpacked(release.plugins[0].artifacts[1].path);
  expect(jsonIn(vsix, 'extension/package.json')).toMatchObject({
    name: 'linux-tools',
    publisher: 'zoe-co',
    version: '0.0.0',
  });
  expect(textIn(vsix, 'extension.vsixmanifest')).toContain('>a &#60;b&#62; &#38; c<');
  expect((await verify(ADAPTERS, { release: release.out })).ok).toBe(true);
});

describe('--matrix', () => {
  const matrixOf = (...plugins) => {
    const tested = plugins.map(({ name, digest }) => ({ name, digest, servers: [], clients: [] }));
    return join(folderWith({ 'm.json': { formatVersion: 1, plugins: tested } }), 'm.json');
  };

  test('attaches the test of what is packed, and of no other plugin', async () => {
    const { source, plugins } = await packed(two(), { dryRun: true });
    const { out } = await packed(source, { matrix: matrixOf(...plugins), plugin: 'two' });
    expect(jsonIn(out, 'matrix.json').plugins).toMatchObject([{ name: 'two' }]);
    expect(await verify(ADAPTERS, { release: out, source })).toMatchObject({ ok: true, verified: { length: 3 } });
  });

  test('refuses a test of other content, or of another plugin', async () => {
    const { source, plugins } = await packed({ skills: ['a'] }, { dryRun: true });
    expectRefused(await packed(source, { matrix: matrixOf({ ...plugins[0], name: 'other' }) }), 'matrix-mismatch');
    folderWith({ 'new.txt': '' }, source);
    expectRefused(await packed(source, { matrix: matrixOf(...plugins) }), 'matrix-mismatch');
  });
});
