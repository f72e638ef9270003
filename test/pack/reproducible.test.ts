import { chmodSync, existsSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { verify } from '../../src/commands/verify.js';
import { parseEpoch } from '../../src/pack/epoch.js';
import { publicUrl } from '../../src/source/repository.js';
import { commit, git } from '../source/repositories.js';
import { cli } from '../support/cli.js';
import { contentsOf, Executable, folderWith, jsonIn, Link, newFolder, pathsIn } from '../support/folders.js';
import { filesBelow, pluginFolder, portableFiles } from '../support/plugins.js';
import { packed, SAMPLE } from './releases.js';

const repositoryWith = (files) => {
  const folder = newFolder();
  return { folder, revision: commit(folder, files) };
};

function cloneOf(origin, name) {
  const folder = join(newFolder(), name);
  git(origin, 'clone', '--quiet', origin, folder);
  return folder;
}

/** Packs with the command line, in a process with its own umask and environment. */
function packIn(cwd, { umask = 0o022, env = {}, args = [] } = {}) {
  const out = join(newFolder(), 'out');
  const mask = `--import=data:text/javascript,process.umask(${umask})`;
  const { status, stdout } = cli(['pack', '--out', out, ...args], {
    cwd,
    env: { PATH: process.env.PATH, NODE_OPTIONS: mask, ...env },
  });
  expect(status, stdout).toBe(0);
  return out;
}

test('two clones that differ in every way but content give identical files', () => {
  const { folder: origin, revision } = repositoryWith({
    '.gitignore': 'node_modules/\n',
    ...filesBelow(
      'one',
      portableFiles({ ...SAMPLE, name: 'one', files: { ...SAMPLE.files, Z: '', a: '', ä: '', I: '' } }),
    ),
    ...filesBelow('two', portableFiles({ name: 'two', skills: ['b'], files: { [`${'deep/'.repeat(30)}file`]: '' } })),
  });
  const [first, second] = [cloneOf(origin, 'first'), cloneOf(origin, 'zweiter Klon ü')];
  git(first, 'remote', 'set-url', 'origin', 'https://user:password@Example.com/acme/plugins.git');
  git(second, 'remote', 'set-url', 'origin', 'git@example.com:acme/plugins');

  // Written again backwards, with other times, with no run bits, and beside what an install leaves behind.
  const paths = pathsIn(second).filter((path) => !path.startsWith('.git/'));
  const contents = paths.map((path) => [path, readFileSync(join(second, path))]).reverse();
  for (const plugin of ['one', 'two']) rmSync(join(second, plugin), { recursive: true });
  folderWith(
    { ...Object.fromEntries(contents), 'one/node_modules/x.js': '', 'one/.env': '', 'two/.DS_Store': '' },
    second,
  );
  for (const [index, path] of paths.entries()) {
    chmodSync(join(second, path), 0o600);
    utimesSync(join(second, path), 1e9 + index, 1e9 + index);
  }
  git(second, 'config', 'core.fileMode', 'false');

  const here = packIn(first, { env: { TZ: 'Pacific/Kiritimati', LC_ALL: 'C' } });
  const there = packIn(dirname(second), {
    umask: 0o077,
    env: { TZ: 'America/St_Johns', LC_ALL: 'tr_TR.UTF-8' },
    args: [basename(second)],
  });
  expect(contentsOf(there)).toEqual(contentsOf(here));
  expect(jsonIn(here, 'plugport-release.json')).toMatchObject({
    source: { repository: 'https://example.com/acme/plugins', commit: revision, subfolder: '.' },
    plugins: [{ subfolder: 'one', matchesCommit: true }, { subfolder: 'two' }],
  });
  expect(pathsIn(here)).toContain('plugins-marketplace.tar.gz');
});

test('outside a repository, the folder’s name does not reach the release', async () => {
  const files = { ...filesBelow('a', portableFiles({ name: 'a' })), ...filesBelow('b', portableFiles({ name: 'b' })) };
  const options = { targets: ['codex'] };
  const [first, second] = [await packed(folderWith(files), options), await packed(folderWith(files), options)];
  expect(contentsOf(second.out)).toEqual(contentsOf(first.out));
  expect(first.manifest().source).toBeUndefined();
});

test('SOURCE_DATE_EPOCH is the time of each entry, and a rebuild needs no reminder of it', async () => {
  const source = pluginFolder({});
  const out = packIn(source, {
    env: { SOURCE_DATE_EPOCH: '1700000000', TZ: 'Asia/Tokyo' },
    args: ['--target', 'portable,openclaw'],
  });
  const tar = gunzipSync(readFileSync(join(out, 'demo-1.0.0-openclaw.tgz')));
  expect(Number.parseInt(tar.toString('latin1', 136, 147), 8)).toBe(1_700_000_000);
  const zip = readFileSync(join(out, 'demo-1.0.0-portable.zip'));
  // 22:13:20 on 14 November 2023, as a zip writes it.
  expect([zip.readUInt16LE(10), zip.readUInt16LE(12)]).toEqual([
    (22 << 11) | (13 << 5) | 10,
    (43 << 9) | (11 << 5) | 14,
  ]);
  expect((await verify(ADAPTERS, { release: out, source })).reproduced).toBe(true);
});

test.each(['yesterday', '-1', '1.5', '1700000000000'])('SOURCE_DATE_EPOCH=%s is refused', (value) => {
  expect(() => parseEpoch(value)).toThrow(/not a time in seconds/);
});

describe('run bits', () => {
  const executablesOf = async (source) =>
    (await packed(source)).plugins[0].files.filter(({ executable }) => executable).map(({ path }) => path);
  const repository = () =>
    repositoryWith(portableFiles({ files: { a: new Executable(''), b: new Executable(''), c: '' } })).folder;

  test('come from git where every file seems executable, or none does', async () => {
    const [all, none] = [repository(), repository()];
    git(all, 'config', 'core.fileMode', 'false');
    for (const path of ['a', 'b', 'c', 'plugin.json']) {
      chmodSync(join(all, path), 0o777);
      chmodSync(join(none, path), 0o644);
    }
    expect([await executablesOf(all), await executablesOf(none)]).toEqual([
      ['a', 'b'],
      ['a', 'b'],
    ]);
  });

  test('come from a file system that has them', async () => {
    const folder = repository();
    chmodSync(join(folder, 'b'), 0o644);
    expect(await executablesOf(folder)).toEqual(['a']);
  });
});

test('a release says when it is not exactly its commit', async () => {
  const { folder } = repositoryWith(
    filesBelow('sub', portableFiles({ files: { edited: '', gone: '', link: new Link('edited') } })),
  );
  expect((await packed(join(folder, 'sub'))).manifest()).toMatchObject({
    source: { subfolder: 'sub' },
    plugins: [{ matchesCommit: true }],
  });
  rmSync(join(folder, 'sub/gone'));
  const release = await packed(folderWith({ edited: 'now', added: '' }, join(folder, 'sub')));
  expect(release.manifest().plugins[0].matchesCommit).toBe(false);
  expect(release.found).toMatchObject([
    { severity: 'info', message: expect.stringContaining('added, edited, link and 1 more') },
  ]);
});

test('a folder that a repository does not track claims no commit', async () => {
  const { folder } = repositoryWith({ 'other.txt': '' });
  const unborn = pluginFolder({});
  git(unborn, 'init');
  for (const source of [folderWith(portableFiles(), join(folder, 'new')), unborn]) {
    expect((await packed(source)).manifest().source).toBeUndefined();
  }
});

test('no program in a source’s git config runs', async () => {
  const { folder } = repositoryWith(
    portableFiles({ files: { '.gitattributes': '* filter=x\n', a: new Executable('') } }),
  );
  const trace = join(newFolder(), 'ran');
  for (const key of ['core.fsmonitor', 'filter.x.clean']) git(folder, 'config', key, `touch '${trace}'`);
  chmodSync(join(folder, 'a'), 0o644);
  expect((await packed(folder)).found).toMatchObject([{ code: 'run-bits-from-git' }]);
  expect(existsSync(trace)).toBe(false);
});

test.each([
  ['git@github.com:acme/notes.git', 'https://github.com/acme/notes'],
  ['ssh://git@GitHub.com:22/acme/notes/', 'https://github.com/acme/notes'],
  ['git+https://x-access-token:secret@github.com/acme/notes.git?token=1', 'https://github.com/acme/notes'],
  ['https://git.example.com:8443/notes', 'https://git.example.com:8443/notes'],
  ['/home/me/notes', undefined],
  ['C:\\notes', undefined],
  ['file://host/notes', undefined],
  ['github:acme/notes', undefined],
])('the repository %s is recorded as %s', (remote, recorded) => {
  expect(publicUrl(remote)).toBe(recorded);
});

test('a git source at a tag gives the release of its checkout', async () => {
  const { folder } = repositoryWith(filesBelow('sub', portableFiles(SAMPLE)));
  git(folder, 'tag', 'v1.0.0');
  const released = await packed(join(folder, 'sub'));
  commit(folder, { 'sub/later.txt': '' });
  const source = `${pathToFileURL(folder)}#v1.0.0:sub`;
  expect(contentsOf((await packed(source)).out)).toEqual(contentsOf(released.out));
  expect((await verify(ADAPTERS, { release: released.out, source })).reproduced).toBe(true);
});
