import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import which from 'which';
import * as plugport from '../../../src/index.js';
import { commit } from '../../source/repositories.js';
import { cli } from '../../support/cli.js';
import { folderWith, jsonIn, Link, newFolder } from '../../support/folders.js';
import { codesOf, filesBelow, portableFiles } from '../../support/plugins.js';

const CLAUDE = '.claude-plugin/marketplace.json';
const CODEX = '.agents/plugins/marketplace.json';
const SHA = 'a'.repeat(40);
const URL = 'https://github.com/acme/far.git';
const TARGETS = ['claude-code', 'copilot-cli', 'codex', 'cursor', 'openclaw'];

const plugin = (name, settings) => filesBelow(name, portableFiles({ name, settings, skills: ['work'] }));
const catalog = (...plugins) => ({ [CLAUDE]: { name: 'acme', owner: { name: 'Acme' }, plugins } });
const near = { name: 'near', source: './near' };

async function build(source, options) {
  const out = join(newFolder(), 'out');
  const report = await plugport.build({ source, out, targets: TARGETS, ...options });
  return { ...report, read: (file) => jsonIn(out, file), last: (file) => jsonIn(out, file).plugins.at(-1) };
}

const droppedFor = ({ diagnostics }) =>
  diagnostics.filter(({ code }) => code === 'remote-entry-dropped').map(({ target }) => target);

describe("a catalog's remote entry", () => {
  const withEntry = (far) => folderWith({ ...plugin('near'), ...catalog(near, { name: 'far', ...far }) });

  test("stays as it is for its own client, and is in each other catalog in that client's words", async () => {
    const far = { source: { source: 'github', repo: 'acme/far', ref: 'v1' }, category: 'tools' };
    const built = await build(withEntry(far), { strict: true });
    expect(built.ok).toBe(true);
    expect(built.last(CLAUDE)).toEqual({ name: 'far', ...far });
    for (const file of [CODEX, '.github/plugin/marketplace.json', '.cursor-plugin/marketplace.json'])
      expect(built.last(file)).toMatchObject({ name: 'far', source: { source: 'url', url: URL, ref: 'v1' } });
    expect(built.last('openclaw/marketplace.json').source).toEqual({ source: 'git', url: URL, ref: 'v1' });
  });

  test('keeps its folder and its pinned commit, or is named as dropped', async () => {
    const source = { source: 'git-subdir', url: URL, path: 'plugins/far', sha: SHA };
    const built = await build(withEntry({ source }));
    expect(built.last(CODEX).source).toEqual(source);
    expect(droppedFor(built)).toEqual(['openclaw']);
  });

  test.each([
    ['a package', { source: { source: 'npm', package: 'far' } }],
    ['a plugin that the entry defines', { source: { source: 'url', url: URL }, strict: false, skills: ['./a'] }],
  ])('for %s is named as dropped for the other clients, and fails a strict build', async (_, far) => {
    const built = await build(withEntry(far), { strict: true });
    expect(built.last(CLAUDE)).toEqual({ name: 'far', ...far });
    expect(built.last(CODEX).name).toBe('near');
    expect(droppedFor(built).sort()).toEqual(TARGETS.slice(1).sort());
    expect(built.ok).toBe(false);
  });

  test("that names the source's own plugin gives way to the built one", async () => {
    const source = folderWith({ ...portableFiles({ name: 'far' }), ...catalog({ name: 'far', source: URL }) });
    const built = await build(source, { plugin: 'far' });
    expect(built.read(CLAUDE).plugins.map((entry) => entry.source)).toEqual(['./claude-code/far']);
  });

  test('is in a release, which its source rebuilds', async () => {
    const [source, out] = [withEntry({ source: { source: 'url', url: URL } }), join(newFolder(), 'release')];
    await plugport.pack({ source, out, targets: ['codex'], tag: 'near@1.0.0' });
    expect((await plugport.verify({ release: out, source })).diagnostics).toEqual([]);
  });

  test.each(['check', 'build', 'pack', 'inspect', 'install'])('alone is no success for %s', (command) => {
    const source = folderWith(catalog({ name: 'far', source: { source: 'url', url: URL } }));
    const run = cli([command, source, '--json']);
    expect(run.status).not.toBe(0);
    expect(codesOf(run.json())).toContain('no-local-plugin');
  });
});

describe('picking a remote entry', () => {
  const repository = newFolder();
  const sha = commit(repository, plugin('inner'));
  commit(repository, { 'inner/skills/later/SKILL.md': 'Past the pinned commit.' });
  const far = {
    name: 'far',
    source: { source: 'git-subdir', url: pathToFileURL(repository).href, path: 'inner', sha },
  };

  test('reads its folder at its commit', async () => {
    const { plugins } = await plugport.check({ source: folderWith(catalog(far)), plugin: 'far' });
    expect(plugins).toMatchObject([{ name: 'inner', skills: ['work'], diagnostics: [] }]);
  });

  test('installs it from its own repository', () => {
    const env = { HOME: newFolder(), PATH: folderWith({ git: new Link(which.sync('git')) }) };
    const args = ['install', folderWith(catalog(far)), '--plugin', 'far', '--target', 'cursor', '--yes'];
    expect(cli(args, { env }).status).toBe(0);
    expect(cli(['list', '--json'], { env }).stdout).toContain(sha);
  });

  test("refuses a fetched catalog's entry that points at this machine's disk", async () => {
    const stranger = newFolder();
    commit(stranger, catalog(far));
    await expect(plugport.check({ source: pathToFileURL(stranger).href, plugin: 'far' })).rejects.toThrow(
      'no repository on the network',
    );
  });

  test('refuses one that defines a part of the plugin itself', async () => {
    const source = folderWith(catalog({ ...far, hooks: {} }));
    await expect(plugport.check({ source, plugin: 'far' })).rejects.toThrow('defines its hooks');
  });
});

describe("the catalog's name", () => {
  const nameOf = async (source, options) => (await build(source, options)).read(CLAUDE).name;

  test('gets a warning with the setting to pin, when several plugins leave it to chance', async () => {
    const source = folderWith({ ...plugin('alpha'), ...plugin('beta') });
    const packed = await plugport.pack({ source, dryRun: true, tag: 'alpha@1.0.0', out: join(newFolder(), 'out') });
    for (const { diagnostics } of [await build(source), packed]) {
      expect(diagnostics).toMatchObject([
        { code: 'catalog-name-unpinned', hint: expect.stringContaining('"catalog": ') },
      ]);
    }
    expect(codesOf(await build(source, { catalog: 'tools' }))).toEqual([]);
    expect(codesOf(await build(source, { targets: ['gemini-cli'] }))).toEqual([]);
    expect(codesOf(await build(folderWith(plugin('alpha'))))).toEqual([]);
  });

  test("is one plugin's setting, whichever plugin is picked", async () => {
    const source = folderWith({ ...plugin('alpha'), ...plugin('beta', { catalog: 'tools' }) });
    expect([await nameOf(source), await nameOf(source, { plugin: 'alpha' })]).toEqual(['tools', 'tools']);
    expect(codesOf(await build(source))).toEqual([]);
  });

  test('gets a warning when the plugins disagree', async () => {
    const source = folderWith({ ...plugin('alpha', { catalog: 'one' }), ...plugin('beta', { catalog: 'two' }) });
    expect(codesOf(await build(source))).toEqual(['catalog-name-unpinned']);
    expect(await nameOf(source, { plugin: 'beta' })).toBe('one');
  });

  test("is not lost in silence with a catalog that does not parse, beside the plugin's manifest", async () => {
    const source = folderWith({ ...portableFiles(), [CLAUDE]: '{"name": "acme" "plugins": []}' });
    expect((await build(source)).diagnostics).toMatchObject([
      { severity: 'warning', path: expect.stringContaining(CLAUDE) },
    ]);
  });
});

describe("the source's own catalog", () => {
  const listing = { name: 'bee', description: 'Shop text', category: 'dev', tags: ['x'] };
  const header = { name: 'acme', owner: { name: 'Acme', email: 'a@acme.example' }, renames: { old: 'bee' } };
  const source = (entry, more) =>
    folderWith({
      ...filesBelow('plugins', plugin('b')),
      [CLAUDE]: {
        ...header,
        metadata: { pluginRoot: './plugins' },
        plugins: [{ ...listing, source: './b', ...entry }],
      },
      ...more,
    });

  test('keeps its ids and fields for its client, without those about the layout', async () => {
    const built = await build(source({ strict: true }), { strict: true });
    expect(built.ok).toBe(true);
    expect(built.read(CLAUDE)).toEqual({ ...header, plugins: [{ ...listing, source: './claude-code/b' }] });
    expect(built.plugins[0].targets['claude-code'].install).toContain('bee@acme');
    expect(built.read(CODEX)).not.toHaveProperty('renames');
  });

  test("keeps its name and policy beside another client's", async () => {
    const entry = {
      name: 'buzz',
      source: { source: 'local', path: './plugins/b' },
      policy: { installation: 'NOT_AVAILABLE' },
    };
    const built = await build(source({}, { [CODEX]: { name: 'other', plugins: [entry] } }));
    expect(built.read(CODEX)).toMatchObject({ name: 'other', plugins: [{ name: 'buzz', policy: entry.policy }] });
  });

  test('has what cannot be carried named', async () => {
    const built = await build(source({ logo: './logo.png' }), { strict: true });
    expect(built.ok).toBe(false);
    expect(built.diagnostics).toMatchObject([
      { code: 'catalog-field-dropped', message: expect.stringContaining('"logo"') },
    ]);
    expect(built.last(CLAUDE)).not.toHaveProperty('logo');
  });
});

describe('a remote entry that is followed', () => {
  const listingFar = () => {
    const far = folderWith(portableFiles({ name: 'far' }));
    commit(far, {});
    const source = { source: 'url', url: pathToFileURL(far).href };
    return folderWith(catalog({ name: 'far', source }, { name: 'other', source }));
  };

  test('warns when the plugin has another name', async () => {
    const source = listingFar();
    const codesFor = async (name) => (await build(source, { plugin: name })).diagnostics.map(({ code }) => code);
    expect(await codesFor('other')).toContain('entry-name-differs');
    expect(await codesFor('far')).not.toContain('entry-name-differs');
  });

  test('says why a fetched catalog may not point at this machine', async () => {
    const folder = listingFar();
    commit(folder, {});
    const { diagnostic } = await build(pathToFileURL(folder).href, { plugin: 'far' }).catch((error) => error);
    expect(diagnostic.hint).toContain('name it as the source');
  });
});
