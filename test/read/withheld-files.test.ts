import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as plugport from '../../src/index.js';
import { commit, git } from '../source/repositories.js';
import { contentsOf, folderWith, Link, newFolder } from '../support/folders.js';
import { built, checked, converted } from '../support/library.js';
import { claudeFiles, codesOf, entryOf, pluginFolder, portableFiles, skillText, stdio } from '../support/plugins.js';

const servers = { db: { command: 'db-server' } };
const skill = { 'skills/a/SKILL.md': skillText('a') };

describe('a list of servers that does not ship', () => {
  test('is not read where a manifest names it', async () => {
    const files = { ...skill, '.env': 'TOKEN=hunter2\n' };
    const bundle = await built('claude-code', folderWith(claudeFiles({ manifest: { mcpServers: './.env' }, files })));
    expect(bundle.paths).not.toContain('.env');
    expect(bundle.diagnostics).toMatchObject([
      { code: 'declared-path-missing', message: expect.stringContaining('.env files never ship') },
    ]);
  });

  test.each([
    ['.claude-plugin/plugin.json', '.mcp.json'],
    ['.cursor-plugin/plugin.json', 'mcp.json'],
  ])('is left out beside %s, with a warning', async (manifest, list) => {
    const files = { [manifest]: { name: 'demo' }, [list]: { mcpServers: servers }, '.gitignore': list, ...skill };
    expect(await converted(files)).toMatchObject({ servers: [], diagnostics: [{ code: 'file-withheld', file: list }] });
  });

  test('is an error in a portable package, until `files` names it', async () => {
    const plugin = { servers: { db: stdio() }, files: { '.gitignore': 'mcp.json' } };
    expect(await checked(plugin)).toMatchObject({ servers: [], diagnostics: [{ code: 'file-left-out' }] });
    expect(await checked({ ...plugin, settings: { files: ['mcp.json'] } })).toMatchObject({
      servers: ['db'],
      diagnostics: [],
    });
  });

  test('is not replaced by a conversion in place', async () => {
    const source = folderWith(claudeFiles({ servers, files: { 'mcp.json': { mine: {} }, '.gitignore': 'mcp.json' } }));
    const before = contentsOf(source);
    const report = await plugport.convert({ source, inPlace: true, yes: true });
    expect(codesOf(report.plugins[0])).toContain('file-left-out');
    expect(contentsOf(source)).toEqual(before);
  });
});

describe("a client's manifest", () => {
  const own = claudeFiles({ manifest: { displayName: 'Mine' } });
  const ignored = { ...own, '.gitignore': '.claude-plugin' };
  const displayName = (bundle) => bundle.json('.claude-plugin/plugin.json').displayName;

  test('counts though `files` does not name it', async () => {
    expect(displayName(await built('claude-code', { settings: { files: [] }, files: own }))).toBe('Mine');
  });

  test('is passed over with a warning when it is ignored', async () => {
    const bundle = await built('claude-code', { files: ignored });
    expect(displayName(bundle)).toBeUndefined();
    expect(codesOf(bundle)).toEqual(['file-withheld']);
  });

  test('rejects the plugin when it is ignored and the only one', async () => {
    expect(await converted(ignored)).toMatchObject({
      rejected: true,
      diagnostics: [{ code: 'file-left-out' }],
    });
  });
});

describe('a link', () => {
  const files = { 'notes/n.md': 'Notes.', 'skills/a/n.md': new Link('../../notes/n.md') };

  test.each([
    ['ignored', { files: { ...files, '.gitignore': '/notes' } }],
    ['excluded', { files, settings: { exclude: ['notes'] } }],
  ])('to an %s file is left out, with a warning', async (_, plugin) => {
    const bundle = await built('portable', { ...plugin, skills: ['a'] });
    expect(bundle.paths).not.toContain('skills/a/n.md');
    expect(bundle.diagnostics).toMatchObject([{ code: 'file-withheld', file: 'skills/a/n.md' }]);
  });

  test('back up makes no path too deep to judge', async () => {
    const manifest = { mcpServers: `./${'up/'.repeat(3000)}.env` };
    const plugin = await converted(claudeFiles({ manifest, files: { up: new Link('.'), '.env': '' } }));
    expect(codesOf(plugin)).toContain('declared-path-missing');
  });

  test('takes along a file that `files` merely does not name, and says so', async () => {
    const bundle = await built('portable', { files, skills: ['a'], settings: { files: [] } });
    expect(bundle.text('skills/a/n.md')).toBe('Notes.');
    expect(codesOf(bundle)).toEqual(['link-target-ships']);
  });
});

test("personal settings, and what the clone's own list ignores, stay behind", async () => {
  const behind = ['.claude/settings.local.json', '.github/copilot/settings.local.json', '.claude/x.local.md'];
  const paths = [...behind, 'CLAUDE.local.md', '.claude/worktrees/fix/a.md', 'scratch.txt', 'examples/x.local.md'];
  const files = { ...Object.fromEntries(paths.map((path) => [path, ''])), '.git/info/exclude': '/scratch.txt' };
  expect((await built('portable', { files })).paths).toEqual(['examples/x.local.md', 'plugin.json']);
});

describe('a submodule that was not fetched', () => {
  function cloneWith(path, files) {
    const [inner, outer, clone] = [newFolder(), newFolder(), newFolder()];
    const revision = commit(inner, { 'SKILL.md': skillText('a') });
    commit(outer, { ...files, '.gitmodules': `[submodule "a"]\n\tpath = ${path}\n\turl = ${inner}\n` });
    git(outer, 'update-index', '--add', '--cacheinfo', `160000,${revision},${path}`);
    git(outer, 'commit', '--message=Add');
    git(clone, 'clone', outer, '.');
    return clone;
  }
  const pack = (source) => plugport.pack({ source, targets: ['portable'], dryRun: true });
  const catalog = { '.claude-plugin/marketplace.json': { name: 'all', plugins: [{ name: 'a', source: './a' }] } };

  test('keeps a skill from being packed, until the hint is followed', async () => {
    const source = cloneWith('skills/a', portableFiles());
    const refused = await pack(source);
    expect(refused.ok).toBe(false);
    expect(refused.plugins[0].diagnostics).toMatchObject([
      { code: 'submodule-missing', file: 'skills/a', hint: expect.stringContaining('git submodule update --init') },
    ]);
    git(source, '-c', 'protocol.file.allow=always', 'submodule', 'update', '--init', '--recursive');
    expect(await pack(source)).toMatchObject({ ok: true, plugins: [{ skills: ['a'] }] });
  });

  test.each([
    ["a client's skill", 'skills/a', claudeFiles()],
    ['a folder that a manifest names', 'vendor', claudeFiles({ manifest: { skills: './vendor/skills' } })],
    ["a catalog's plugin", 'a', catalog],
  ])('is an error as %s', async (_, path, files) => {
    expect(codesOf(await converted(cloneWith(path, files)))).toContain('submodule-missing');
  });

  test('is a warning elsewhere, and nothing once excluded', async () => {
    expect(codesOf(await checked(cloneWith('evals', portableFiles())))).toEqual(['submodules-skipped']);
    const excluded = portableFiles({ settings: { exclude: ['evals'] } });
    expect(codesOf(await checked(cloneWith('evals', excluded)))).toEqual([]);
  });

  test('is not any empty folder', async () => {
    const source = pluginFolder({ files: { '.gitmodules': '[submodule "gone"]\n\tpath = skills/gone\n' } });
    mkdirSync(join(source, 'skills/empty'), { recursive: true });
    expect(codesOf(await checked(source))).toEqual([]);
  });
});

describe('a file added to an output folder', () => {
  const marker = (fields) => ({ 'docs/.plugport-output.json': { formatVersion: 1, ...fields } });
  const files = { 'docs/matrix.md': '', 'docs/guide.md': '', 'docs/.DS_Store': '' };

  test.each([
    ['lists its files', { writtenBy: 'plugport build', files: { 'matrix.md': '' } }],
    ['lists none', { writtenBy: 'plugport test' }],
  ])('is named when the marker %s', async (_, fields) => {
    const bundle = await built('portable', { files: { ...files, ...marker(fields) } });
    expect(bundle.diagnostics).toMatchObject([{ code: 'file-among-output', file: 'docs/guide.md' }]);
    expect(entryOf(bundle, 'file', 'docs/guide.md').outcome).toBe('dropped');
  });

  test.each([
    [{ files: { '.gitignore': 'docs' } }],
    [{ settings: { exclude: ['docs'] } }],
    [{ settings: { files: [] } }],
  ])('is no news where it would not ship anyway: %j', async (plugin) => {
    const all = { ...files, ...marker({ writtenBy: 'plugport test' }), ...plugin.files };
    expect(codesOf(await checked({ ...plugin, files: all }))).toEqual([]);
  });
});
