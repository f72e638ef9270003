import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { build, convert, init } from '../../src/index.js';
import firstRelease from '../emit/output/first-release.json';
import { commit } from '../source/repositories.js';
import { cli } from '../support/cli.js';
import { contentsOf, folderWith, jsonIn, newFolder, textIn } from '../support/folders.js';
import { claudeFiles, codesOf, filesBelow, portableFiles, skillText } from '../support/plugins.js';

const MANIFEST = '.claude-plugin/plugin.json';
const CATALOG = '.claude-plugin/marketplace.json';
const AGENT_COPY = 'com.github.copilot/agents/a.md';

const adopt = (source) => convert({ source, inPlace: true, yes: true });
const rebuild = (source, options = {}) => build({ source, inPlace: true, ...options });
const replace = (source, path, from, to) => folderWith({ [path]: textIn(source, path).replace(from, to) }, source);
const withoutComma = (source, path) => replace(source, path, /,\n/, '\n');

const legacy = () =>
  folderWith({
    ...claudeFiles({
      manifest: { version: '1.0.0', custom: 'mine' },
      servers: { db: { command: 'npx', args: ['db@1'] } },
    }),
    [CATALOG]: { name: 'acme', plugins: [{ name: 'demo', source: './', version: '1.0.0' }] },
    'agents/a.md': skillText('a'),
  });

async function adopted() {
  const source = legacy();
  await adopt(source);
  await rebuild(source);
  return source;
}

describe('an error in what is read', () => {
  test.each([MANIFEST, 'plugin.json', 'mcp.json', '.mcp.json', CATALOG])('in %s stops a build', async (path) => {
    const source = await adopted();
    replace(source, 'plugin.json', '"1.0.0"', '"1.1.0"');
    const before = contentsOf(withoutComma(source, path));
    expect(await rebuild(source)).toMatchObject({ ok: false, written: false, changes: [] });
    expect(contentsOf(source)).toEqual(before);
  });

  test.each([MANIFEST, '.mcp.json', CATALOG])('in %s stops a conversion', async (path) => {
    const source = withoutComma(legacy(), path);
    const before = contentsOf(source);
    expect(await adopt(source)).toMatchObject({ ok: false, written: false });
    expect(contentsOf(source)).toEqual(before);
  });

  test.each([MANIFEST, CATALOG])('in %s is not "up to date"', async (path) => {
    const cwd = withoutComma(await adopted(), path);
    const { status, stdout } = cli(['build', '--in-place', '--check'], { cwd });
    expect([status, stdout]).toEqual([1, expect.stringContaining(`${path} is not valid JSON`)]);
    expect(stdout).not.toContain('up to date');
  });

  test('is not a catalog entry whose folder has gone', async () => {
    const source = await adopted();
    replace(source, CATALOG, '"plugins": [', '"plugins": [{ "name": "old", "source": "./old" },');
    expect(await rebuild(source)).toMatchObject({ ok: true, diagnostics: [{ code: 'catalog-invalid' }] });
  });

  test('in one plugin stops them all, unless another is picked', async () => {
    const source = folderWith({
      ...filesBelow('one', portableFiles({ name: 'one' })),
      ...filesBelow('two', portableFiles({ name: 'two', files: { 'mcp.json': '{' } })),
    });
    expect([(await rebuild(source)).written, (await rebuild(source, { plugin: 'one' })).written]).toEqual([
      false,
      true,
    ]);
  });
});

describe('a hand edit', () => {
  test.each([
    [MANIFEST, '1.0.0', '9.9.9', 'plugin.json'],
    [MANIFEST, '"custom"', '"license": "MIT", "custom"', 'plugin.json'],
    ['.mcp.json', 'db@1', 'db@9', 'mcp.json'],
    [CATALOG, '1.0.0', '9.9.9', 'plugin.json'],
    [AGENT_COPY, 'Do it.', 'Do more.', 'agents/a.md'],
  ])('to %s gets a warning that says where it belongs, and is kept', async (path, from, to, home) => {
    const source = await adopted();
    const generated = textIn(source, path);
    const edited = textIn(replace(source, path, from, to), path);
    const warning = { code: 'generated-file-edited', hint: expect.stringContaining(`Make the edit in ${home},`) };
    expect((await rebuild(source, { check: true })).diagnostics).toMatchObject([warning, { code: 'output-stale' }]);
    const { diagnostics } = await rebuild(source);
    expect(diagnostics).toMatchObject([warning]);
    expect(textIn(/; (.*) still holds it/.exec(diagnostics[0].message)[1])).toBe(edited);
    expect(textIn(source, path).replace(/\s/g, '')).toBe(generated.replace(/\s/g, ''));
    expect(await rebuild(source)).toMatchObject({ diagnostics: [], changes: [] });
  });

  test('between the conversion and the first build is noticed', async () => {
    const source = legacy();
    await adopt(source);
    expect(codesOf(await rebuild(replace(source, '.mcp.json', 'db@1', 'db@9')))).toContain('generated-file-edited');
  });

  test('that is committed needs no copy', async () => {
    const source = legacy();
    commit(source, {});
    await adopt(source);
    await rebuild(source);
    commit(replace(source, MANIFEST, '1.0.0', '9.9.9'), {});
    expect(codesOf(await rebuild(source))).toEqual(['generated-file-edited']);
    expect(existsSync(join(source, '.plugport/kept'))).toBe(false);
  });

  test("to a key of the author's, or one that the source has too, is no cause for a word", async () => {
    const source = await adopted();
    replace(source, MANIFEST, 'mine', 'still mine');
    for (const path of ['plugin.json', CATALOG]) replace(source, path, '"1.0.0"', '"1.1.0"');
    expect((await rebuild(source)).diagnostics).toEqual([]);
    expect(jsonIn(source, MANIFEST)).toMatchObject({ version: '1.1.0', custom: 'still mine' });
  });

  test('that is a comment is kept when its server goes', async () => {
    const source = replace(await adopted(), '.mcp.json', '"command"', '// Ask Kim first.\n"command"');
    folderWith({ 'mcp.json': { ...jsonIn(source, 'mcp.json'), mcpServers: {} } }, source);
    expect(codesOf(await rebuild(source))).toEqual(['copy-kept']);
  });
});

test('the first catalog of several plugins asks for a name', async () => {
  const source = folderWith({ ...filesBelow('a', portableFiles({ name: 'a' })), ...filesBelow('b', portableFiles()) });
  expect([codesOf(await rebuild(source)), codesOf(await rebuild(source))]).toEqual([['catalog-name-unpinned'], []]);
});

test("a file of the author's in .plugport stays", async () => {
  const source = folderWith({ '.plugport/notes.md': 'mine' }, await adopted());
  expect((await rebuild(source)).changes).toEqual([]);
});

describe('a record of the first release', () => {
  test('is up to date, and the next build only adds digests', async () => {
    const source = folderWith(firstRelease.inPlace);
    expect(await rebuild(source, { check: true })).toMatchObject({ ok: true, changes: [] });
    expect(await rebuild(source)).toMatchObject({ diagnostics: [], changes: [{ change: 'changed' }] });
    expect(jsonIn(source, '.plugport/in-place.json')).toEqual({
      ...JSON.parse(firstRelease.inPlace['.plugport/in-place.json']),
      digests: expect.any(Object),
    });
  });

  test('cannot tell an edit, so what is replaced is kept', async () => {
    const source = replace(folderWith(firstRelease.inPlace), MANIFEST, '1.0.0', '9.9.9');
    expect(codesOf(await rebuild(source))).toEqual(['copy-kept']);
    expect(jsonIn(source, '.plugport/kept/run', MANIFEST).version).toBe('9.9.9');
  });
});

test('a new plugin gets the same answer from its first build and from the check after it', async () => {
  const source = join(newFolder(), 'demo');
  await init({ folder: source });
  const answer = ({ plugins: [{ targets, diagnostics }] }) => [
    targets,
    diagnostics.filter((d) => d.severity !== 'info'),
  ];
  const first = await rebuild(source);
  expect(answer(await rebuild(source, { check: true }))).toEqual(answer(first));
  expect(first.plugins[0].diagnostics).toContainEqual(expect.objectContaining({ target: 'openclaw' }));
});
