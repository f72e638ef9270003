import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { explainError } from '../../src/model/diagnostics/error.js';
import { parseAddress, withoutCredentials } from '../../src/source/address.js';
import { openSource, originText } from '../../src/source/open.js';
import { cli } from '../support/cli.js';
import { jsonIn, newFolder } from '../support/folders.js';
import { codesOf, filesBelow, portableFiles } from '../support/plugins.js';
import { entriesFor, saved, tarGz, zip } from './archives.js';
import { commit, git } from './repositories.js';

const hashOf = (bytes) => createHash('sha256').update(bytes).digest('hex');
const HASH = 'a'.repeat(64);

async function opened(options) {
  const { folder, origin, diagnostics, close } = await openSource(options);
  const { name, version } = jsonIn(folder, 'plugin.json');
  close();
  expect(existsSync(folder)).toBe(origin.kind === 'folder');
  return { name, version, origin, diagnostics };
}

const refusal = (options) => openSource(options).then(() => undefined, explainError);

describe('an address', () => {
  const github = 'https://github.com/acme/tools.git';

  test.each([
    ['acme/tools', { location: github }],
    ['github:acme/tools.git', { location: github }],
    ['acme/tools@v1', { location: github, ref: 'v1' }],
    ['acme/tools/plugins/a#release/2', { location: github, ref: 'release/2', subfolder: 'plugins/a' }],
    ['acme/tools#:plugins/a/', { location: github, subfolder: 'plugins/a' }],
    ['https://github.com/acme/tools/tree/main/my%20plugin', { location: github, ref: 'main', subfolder: 'my plugin' }],
    ['git@example.com:acme/tools.git#v1:a', { location: 'git@example.com:acme/tools.git', ref: 'v1', subfolder: 'a' }],
    ['git+https://example.com/tools', { location: 'https://example.com/tools' }],
  ])('%s is a git source', (source, expected) => {
    expect(parseAddress({ source })).toEqual({ kind: 'git', ...expected });
  });

  test('takes its hash from the flag or the fragment', () => {
    const expected = { kind: 'url', location: 'https://example.com/a.zip?v=1', sha256: HASH };
    expect(parseAddress({ source: expected.location, sha256: HASH.toUpperCase() })).toEqual(expected);
    expect(parseAddress({ source: `${expected.location}#sha256=${HASH}` })).toEqual(expected);
  });

  test.each([
    [{ source: 'test/missing' }, 'does not exist'],
    [{ source: './acme/tools' }, 'does not exist'],
    [{ source: 'releases/a.zip' }, 'does not exist'],
    [{ source: 'https://example.com/a.zip' }, 'needs --sha256'],
    [{ source: 'https://example.com/a.zip', sha256: 'abc' }, '64 hexadecimal digits'],
    [{ source: 'acme/tools', sha256: HASH }, 'is no archive'],
    [{ source: 'acme/tools', ref: '--quiet' }, 'is not a git ref'],
    [{ source: 'acme/tools', subfolder: '../a' }, 'leads outside'],
  ])('%j is refused', (options, cause) => {
    expect(() => parseAddress(options)).toThrow(cause);
  });

  test('is shown without credentials', () => {
    expect(withoutCredentials('https://token@example.com/a ssh://git:word@example.com/a')).toBe(
      'https://example.com/a ssh://git@example.com/a',
    );
  });
});

describe('an archive', () => {
  test.each([
    ['at its root', zip(entriesFor(portableFiles()))],
    ['in one folder', tarGz(entriesFor(portableFiles(), 'demo-1.0/'))],
    ['made by Finder', zip([...entriesFor(portableFiles(), 'demo/'), { name: '__MACOSX/demo/._plugin.json' }])],
  ])('holds a plugin %s', async (_, bytes) => {
    const source = saved(bytes);
    expect(await opened({ source })).toMatchObject({
      name: 'demo',
      origin: { kind: 'archive', location: source, revision: hashOf(bytes) },
    });
  });

  test('is checked against a hash', async () => {
    expect(await refusal({ source: saved(zip([])), sha256: HASH })).toMatchObject({ code: 'checksum-mismatch' });
  });

  test('serves every command', () => {
    const source = saved(zip(entriesFor(portableFiles({ skills: ['greet'] }), 'repo/plugins/demo/')));
    expect(cli(['check', source, '--subfolder', 'plugins/demo', '--json']).json()).toMatchObject({
      ok: true,
      plugins: [{ skills: ['greet'] }],
    });
  });
});

describe('a git source', () => {
  const repository = newFolder();
  const source = pathToFileURL(repository).href;
  const inFolder = (version) => filesBelow('plugins/demo', portableFiles({ manifest: { version } }));
  const first = commit(repository, inFolder('1.0.0'));
  git(repository, 'tag', '--annotate', '--message=First', 'v1');
  const second = commit(repository, inFolder('2.0.0'));

  test.each([
    [undefined, '2.0.0', second],
    ['v1', '1.0.0', first],
    [first, '1.0.0', first],
    [first.slice(0, 8), '1.0.0', first],
  ])('is read at the ref %s', async (ref, version, revision) => {
    const subfolder = 'plugins/demo';
    const found = await opened({ source, ref, subfolder });
    expect(found).toMatchObject({ version, origin: { kind: 'git', location: source, ref, revision, subfolder } });
    expect(parseAddress({ source: originText(found.origin) })).toEqual({
      kind: 'git',
      location: source,
      ref,
      subfolder,
    });
  });

  test('may be a folder in a local repository, with any name for a commit', async () => {
    expect(await opened({ source: `${join(repository, 'plugins/demo')}#HEAD~1` })).toMatchObject({
      version: '1.0.0',
      origin: { revision: first },
    });
  });

  test('names a missing ref or folder', async () => {
    expect(await refusal({ source, ref: 'v9' })).toMatchObject({
      code: 'source-unreachable',
      message: expect.stringContaining('v9'),
    });
    expect(await refusal({ source, subfolder: 'demo' })).toMatchObject({
      code: 'source-not-found',
      hint: 'At its top are: plugins.',
    });
  });

  test('warns of submodules', async () => {
    const outer = newFolder();
    commit(outer, portableFiles());
    git(outer, 'update-index', '--add', '--cacheinfo', `160000,${first},vendor`);
    git(outer, 'commit', '--message=Add');
    expect(codesOf(await opened({ source: outer, ref: 'main' }))).toEqual(['submodules-skipped']);
  });

  test('needs git', () => {
    expect(cli(['check', source]).stderr).toContain('git is not on PATH');
  });
});

describe('a URL', () => {
  const bytes = tarGz(entriesFor(portableFiles()));
  const answers = {
    '/demo.tgz': [200, {}, bytes],
    '/moved.tgz': [302, { location: '/demo.tgz' }],
    '/loop.tgz': [302, { location: '/loop.tgz' }],
    '/file.tgz': [302, { location: pathToFileURL(saved(bytes)).href }],
    '/huge.tgz': [200, { 'content-length': 2 ** 31 }, bytes],
  };
  const server = createServer(({ url }, response) => {
    const [status, headers, body] = answers[url] ?? [404];
    response.writeHead(status, headers).end(body);
  });
  const at = (path, sha256 = hashOf(bytes)) => ({ source: `http://127.0.0.1:${server.address().port}${path}`, sha256 });
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => void server.close().closeAllConnections());

  test('is followed to its archive', async () => {
    expect(await opened(at('/moved.tgz'))).toMatchObject({
      name: 'demo',
      origin: { kind: 'url', revision: hashOf(bytes) },
    });
  });

  test.each([
    ['/demo.tgz', HASH, 'has the SHA-256'],
    ['/missing.tgz', undefined, '404'],
    ['/loop.tgz', undefined, 'redirects more than'],
    ['/file.tgz', undefined, 'is not HTTPS'],
    ['/huge.tgz', undefined, 'is larger than 1 GB'],
  ])('%s is refused', async (path, sha256, cause) => {
    expect((await refusal(at(path, sha256))).message).toContain(cause);
  });
});
