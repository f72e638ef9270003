import { existsSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { build, convert } from '../../src/index.js';
import { commit } from '../source/repositories.js';
import { cli } from '../support/cli.js';
import { contentsOf, folderWith, jsonIn, Link, newFolder, pathsIn, textIn } from '../support/folders.js';
import { built, checked } from '../support/library.js';
import {
  claudeFiles,
  codesOf,
  filesBelow,
  pluginFolder,
  remote,
  sessionHook,
  skillText,
  stdio,
} from '../support/plugins.js';

const CATALOG = '.claude-plugin/marketplace.json';
const catalogText = `{
    "name": "acme",
    "renames": { "old": "demo" },
    "plugins": [
        { "name": "demo", "source": "./", "version": "1.0.0" },
        { "name": "far", "source": { "source": "github", "repo": "acme/far" }, "version": "1.0.0" }
    ]
}`;

const legacy = (more = {}) =>
  folderWith({
    ...claudeFiles({
      manifest: { version: '1.0.0', custom: 'mine' },
      servers: { db: { command: 'npx', args: ['db@1'] } },
    }),
    [CATALOG]: catalogText,
    'skills/a/SKILL.md': skillText('a'),
    ...more,
  });

const adopt = (source, options = {}) => convert({ source, inPlace: true, yes: true, ...options });
const rebuild = (source, options = {}) => build({ source, inPlace: true, ...options });
const codesIn = (report) => [report, ...report.plugins].flatMap(codesOf);

async function adopted(more = {}) {
  const source = legacy(more);
  await adopt(source);
  await rebuild(source);
  return source;
}

function edit(source, path, change) {
  const value = jsonIn(source, path);
  change(value, value.extensions?.['dev.plugport']);
  folderWith({ [path]: value }, source);
}

describe('convert --in-place', () => {
  test('only adds files, records the names that users know, and has nothing to do a second time', async () => {
    const source = legacy();
    const before = contentsOf(source);
    await adopt(source);
    const after = contentsOf(source);
    expect(after).toMatchObject(before);
    expect(Object.keys(after).filter((path) => !(path in before))).toEqual([
      '.plugport/in-place.json',
      'mcp.json',
      'plugin.json',
    ]);
    expect(jsonIn(source, 'plugin.json').extensions['dev.plugport'].published).toEqual({
      'claude-code': { name: 'demo', catalog: 'acme', layout: 'claude' },
    });
    expect((await adopt(source)).changes).toEqual([]);
  });

  test('keeps the originals of a legacy plugin.json and mcp.json', async () => {
    const source = folderWith({
      'plugin.json': { name: 'demo' },
      '.cursor-plugin/plugin.json': { name: 'demo' },
      'mcp.json': { s: { command: 'x' } },
    });
    const before = contentsOf(source);
    await adopt(source);
    expect(contentsOf(source)).toMatchObject({
      'plugin.legacy.json': before['plugin.json'],
      'mcp.legacy.json': before['mcp.json'],
    });
    expect((await checked(source)).servers).toEqual(['s']);
  });

  test("keeps Codex's hooks and Copilot CLI's agents working beside a root plugin.json", async () => {
    const source = legacy({
      '.codex-plugin/plugin.json': { name: 'demo' },
      'hooks/hooks.json': sessionHook('true'),
      'agents/a.md': skillText('a'),
    });
    await adopt(source);
    expect(jsonIn(source, 'plugin.json').extensions['com.openai']).toEqual({ hooks: './hooks/hooks.json' });
    expect(textIn(source, 'com.github.copilot/agents/a.md')).toBe(skillText('a'));
  });

  test('says which client gets worse, and asks', () => {
    const cwd = legacy({ 'agents/a.md': skillText('a') });
    const before = contentsOf(cwd);
    expect(cli(['convert', '.', '--in-place'], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Qwen Code would get worse'),
    });
    expect(cli(['convert', '.', '--in-place', '--dry-run'], { cwd }).stdout).toMatch(/\+ plugin\.json\n.*\n +\+\{/);
    expect(contentsOf(cwd)).toEqual(before);
    expect(cli(['convert', '.', '--in-place', '--yes'], { cwd }).status).toBe(0);
  });

  test('proposes a files list when most of the repository is something else', async () => {
    const others = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`src/${index}.ts`, '']));
    const source = legacy({
      ...others,
      LICENSE: '',
      'tools/x.sh': '',
      'skills/b/SKILL.md': skillText('b', '', 'Run ../../tools/x.sh.\n'),
    });
    expect((await adopt(source, { dryRun: true })).plugins[0].targets.portable.proposedFiles).toEqual([
      'LICENSE',
      'tools',
    ]);
  });

  test('says when the repository holds the plugin once for each client', async () => {
    const source = folderWith({
      'gemini-extension.json': { name: 'demo', version: '1' },
      [CATALOG]: { name: 'acme', plugins: [{ name: 'demo', source: './claude' }] },
      ...filesBelow('claude', claudeFiles()),
    });
    expect(codesIn(await adopt(source))).toContain('plugin-per-client');
    await expect(adopt(join(source, 'claude'))).rejects.toThrow('in a folder above');
  });
});

describe('build --in-place', () => {
  test('takes a version from one place, and leaves every other byte of the catalog', async () => {
    const source = await adopted();
    edit(source, 'plugin.json', (manifest) => Object.assign(manifest, { version: '1.1.0' }));
    expect(codesIn(await rebuild(source, { check: true }))).toEqual(['output-stale']);
    const { mtimeMs } = statSync(join(source, '.mcp.json'));
    await rebuild(source);
    expect(jsonIn(source, '.claude-plugin/plugin.json')).toEqual({ name: 'demo', version: '1.1.0', custom: 'mine' });
    expect(textIn(source, CATALOG)).toBe(catalogText.replace('1.0.0', '1.1.0'));
    expect(statSync(join(source, '.mcp.json')).mtimeMs).toBe(mtimeMs);
    expect((await rebuild(source, { check: true })).ok).toBe(true);
  });

  test('never reads its own output: what leaves the source leaves the output', async () => {
    const source = await adopted({ 'agents/a.md': skillText('a'), 's.js': '' });
    edit(source, 'mcp.json', (list) =>
      Object.assign(list, { mcpServers: { own: stdio({ args: ['${PLUGIN_ROOT}/s.js'] }) } }),
    );
    await rebuild(source);
    expect(jsonIn(source, '.mcp.json').mcpServers).toEqual({
      own: expect.objectContaining({ args: ['${CLAUDE_PLUGIN_ROOT}/.plugport/claude-code/launch.mjs', 'own'] }),
    });

    edit(source, 'mcp.json', (list) => Object.assign(list, { mcpServers: {} }));
    rmSync(join(source, 'agents'), { recursive: true });
    await rebuild(source);
    expect(jsonIn(source, '.mcp.json')).toEqual({ mcpServers: {} });
    expect(pathsIn(source).filter((path) => /^(?:com\.|\.plugport)/.test(path))).toEqual(['.plugport/in-place.json']);
  });

  test('gives a client that cannot share the folder its own, through the catalog', async () => {
    const source = pluginFolder({
      settings: { targets: ['claude-code', 'gemini-cli'] },
      files: {
        'dev.plugport/claude-code/hooks/hooks.json': sessionHook('claude'),
        'dev.plugport/gemini-cli/hooks/hooks.json': sessionHook('gemini'),
      },
    });
    const [{ diagnostics }] = (await rebuild(source)).plugins;
    expect(diagnostics).toMatchObject([
      { code: 'own-folder', target: 'claude-code', message: expect.stringContaining('its own hooks/hooks.json') },
    ]);
    expect(jsonIn(source, CATALOG).plugins[0].source).toBe('./.plugport/bundles/claude-code');
    expect(jsonIn(source, 'hooks/hooks.json')).toEqual(sessionHook('gemini'));
    expect(jsonIn(source, '.plugport/bundles/claude-code/hooks/hooks.json')).toEqual(sessionHook('claude'));
    expect((await rebuild(source)).changes).toEqual([]);

    rmSync(join(source, 'dev.plugport'), { recursive: true });
    await rebuild(source);
    expect([jsonIn(source, CATALOG).plugins[0].source, existsSync(join(source, '.plugport/bundles'))]).toEqual([
      './',
      false,
    ]);
  });

  test("a native target's entry points at the source itself, with no copy of the skills", async () => {
    const source = pluginFolder({ skills: ['a'] });
    expect((await rebuild(source, { targets: ['codex', 'claude-code'] })).plugins[0].targets.codex.mode).toBe('native');
    expect(jsonIn(source, '.agents/plugins/marketplace.json').plugins[0].source.path).toBe('./');
    expect(pathsIn(source).filter((path) => path.endsWith('SKILL.md'))).toHaveLength(1);
  });

  test('refuses to overwrite a manifest that is kept by hand', async () => {
    const source = legacy();
    const before = contentsOf(source);
    expect([codesIn(await rebuild(source)), contentsOf(source)]).toEqual([['legacy-format'], before]);
  });

  test("leaves Kimi Code's manifest to the author until that client is a target, and then adds no second one", async () => {
    const manifest = { name: 'demo', skills: './skills/', skillInstructions: 'Be brief.' };
    const source = pluginFolder({ skills: ['a'], files: { '.kimi-plugin/plugin.json': manifest } });
    expect((await rebuild(source)).ok).toBe(true);
    expect(codesIn(await rebuild(source, { targets: ['kimi-code'] }))).toEqual(['legacy-format']);
    await convert({ source, inPlace: true, yes: true });
    expect((await rebuild(source, { targets: ['kimi-code'] })).ok).toBe(true);
    expect(pathsIn(source).filter((path) => path.includes('kimi'))).toEqual(['.kimi-plugin/plugin.json']);
    expect(jsonIn(source, '.kimi-plugin/plugin.json')).toMatchObject(manifest);
  });

  test('gives two clients one package.json', async () => {
    const source = pluginFolder({ skills: ['a'] });
    const rebuilt = (options) => rebuild(source, { targets: ['opencode', 'pi'], ...options });
    expect(codesIn(await rebuilt())).toEqual([]);
    expect(Object.keys(jsonIn(source, 'package.json'))).toEqual(expect.arrayContaining(['exports', 'pi']));
    expect((await rebuilt({ check: true })).ok).toBe(true);
  });

  test('fails when git ignores a file that users need', async () => {
    const source = await adopted({ '.gitignore': '.plugport/\n' });
    commit(source, {});
    expect((await rebuild(source, { check: true })).diagnostics).toMatchObject([
      { code: 'needed-file-ignored', message: expect.stringContaining('.plugport/in-place.json') },
    ]);
  });

  test('writes and removes nothing outside the folder, whatever a link or the record says', async () => {
    const outside = folderWith({ 'keep.txt': 'kept' });
    const source = await adopted({ away: new Link(outside), '.gitignore': 'away\n' });
    edit(source, '.plugport/in-place.json', (record) =>
      record.files.push('away/keep.txt', `../${basename(outside)}/keep.txt`),
    );
    await rebuild(source);
    folderWith({ '.cursor-plugin': new Link(outside) }, source);
    await rebuild(source, { targets: ['cursor'] }).catch(() => {});
    expect(contentsOf(outside)).toEqual({ 'keep.txt': 'kept' });
  });

  test('its portable bundle still builds the same Claude Code bundle', async () => {
    const source = await adopted({ 'commands/go.md': 'Go.\n' });
    const [direct, portable] = [await built('claude-code', source), await built('portable', source)];
    expect(contentsOf((await built('claude-code', portable.folder)).folder)).toEqual(contentsOf(direct.folder));
  });

  test('a record from a later release is refused by name', async () => {
    const source = await adopted();
    edit(source, '.plugport/in-place.json', (record) => Object.assign(record, { formatVersion: 2 }));
    await expect(rebuild(source)).rejects.toThrow('.plugport/in-place.json is from a later plugport');
  });
});

describe('identity', () => {
  test('a build that would change a recorded name is an error, and writes nothing', async () => {
    const source = await adopted();
    const out = join(newFolder(), 'out');
    expect([codesIn(await build({ source, out, catalog: 'other' })), existsSync(out)]).toEqual([
      ['identity-changed'],
      false,
    ]);
    edit(source, 'plugin.json', (manifest) => Object.assign(manifest, { name: 'renamed' }));
    const before = contentsOf(source);
    expect([codesIn(await rebuild(source)), contentsOf(source)]).toEqual([['identity-changed'], before]);
  });

  test('a recorded entry and catalog name are used in a fresh output folder too', async () => {
    const settings = { published: { 'claude-code': { name: 'demo', entry: 'listed', catalog: 'acme' } } };
    expect((await built('claude-code', { settings })).install).toContain('install listed@acme');
  });

  test('a change of layout that moves the data folder is a warning', async () => {
    const settings = { published: { codex: { layout: 'portable' } } };
    const servers = { local: stdio(), api: remote({ headers: { Authorization: 'Basic x' } }) };
    expect(codesOf(await built('codex', { settings, servers }))).toEqual(['data-folder-moves']);
  });
});
