import { cpSync, existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { breakingWrite } from '../install/faults.js';
import { everythingIn, findingsOf, statusesOf, writeEdition } from '../install/machine.js';
import { git } from '../source/repositories.js';
import { contentsOf, folderWith, newFolder, textIn } from '../support/folders.js';
import { stdio } from '../support/plugins.js';
import { author, LOCK, repository, teammate } from './team.js';

const OTHER_DIGEST = `v1-${'0'.repeat(64)}`;
const errorsOf = ({ diagnostics }) =>
  diagnostics.filter(({ severity }) => severity === 'error').map(({ code }) => code);
const changed = (lock, changes) => ({ ...lock, plugins: { demo: { ...lock.plugins.demo, ...changes } } });

describe('sync', () => {
  test('installs the locked commit after the branch has moved, asks first, and then follows the branch on update', async () => {
    const { source, clone } = await author();
    source.publish('second');
    const mate = clone();
    expect(errorsOf(await mate.sync({ check: true }))).toEqual(['lock-drift']);
    expect(errorsOf(await mate.doctor({ project: mate.project }))).toEqual(['lock-drift']);
    const before = everythingIn(mate.root);
    expect(findingsOf(await mate.sync({ yes: false }))).toEqual(['consent-missing']);
    expect(everythingIn(mate.root)).toEqual(before);

    expect(statusesOf(await mate.sync())).toEqual({ cursor: 'placed', opencode: 'placed' });
    expect([mate.edition(), (await mate.sync({ check: true })).ok]).toEqual(['first', true]);
    expect(findingsOf(await mate.update())).toEqual(['lock-not-saved']);
    expect([mate.edition(), (await mate.sync({ check: true })).ok]).toEqual(['second', false]);
  });

  test('with nothing to do needs no source, no consent and no write, with or without its stamp', async () => {
    const { source, clone } = await author();
    const mate = clone();
    await mate.sync();
    rmSync(source.folder, { recursive: true });
    const before = everythingIn(mate.root);
    expect(await mate.sync({ yes: false })).toMatchObject({ ok: true, plugins: [] });
    expect(everythingIn(mate.root)).toEqual(before);
    rmSync(join(mate.store, 'synced'), { recursive: true });
    expect(await mate.sync({ yes: false })).toMatchObject({ ok: true, plugins: [] });
  });

  test.each([
    ['an edited skill', (mate) => folderWith({ 'skills/greet/SKILL.md': 'edited' }, mate.inCursor())],
    ['a deleted module', (mate) => rmSync(join(mate.home, '.config/opencode/plugins/demo.js'))],
    ['a new client', (mate) => folderWith({ '.hermes/keep': '' }, mate.home)],
    ['an uninstall', (mate) => mate.uninstall()],
  ])('sees and mends %s', async (_, disturb) => {
    const mate = (await author()).clone();
    await mate.sync();
    await disturb(mate);
    expect(mate.cli('sync', '--check')).toMatchObject({ status: 1, stdout: expect.stringContaining('[lock-drift]') });
    expect([(await mate.sync()).ok, (await mate.sync({ check: true })).ok]).toEqual([true, true]);
  });

  test('removes what it brought and the lock no longer has, and leaves what the user had', async () => {
    const { machine, source, clone } = await author();
    const mate = clone();
    await mate.install(source.url, ['cursor']);
    await mate.sync();
    await machine.uninstall({ save: true });
    folderWith({ [LOCK]: machine.lock() }, mate.project);
    expect(errorsOf(await mate.sync({ check: true }))).toEqual(['lock-drift']);
    expect(statusesOf(await mate.sync())).toEqual({ opencode: 'removed' });
    expect([mate.edition(), (await mate.sync({ check: true })).ok]).toEqual(['first', true]);
  });

  test.each([
    [{ targets: ['cursor'] }, [[undefined, ['cursor']]]],
    [{ scope: 'project' }, [['project', ['opencode']]]],
  ])('follows an entry that changes to %j', async (change, expected) => {
    const mate = (await author()).clone();
    await mate.sync();
    folderWith({ [LOCK]: changed(mate.lock(), change) }, mate.project);
    const report = await mate.sync();
    expect(findingsOf(report).filter((code) => code !== 'plugin-loaded-twice')).toEqual(
      change.scope ? ['client-skipped'] : [],
    );
    const { plugins } = await mate.list();
    expect(plugins.map(({ project, targets }) => [project && 'project', Object.keys(targets)])).toEqual(expected);
  });

  test('is finished by the next after a kill at any write', async () => {
    const mate = (await author({ targets: ['cursor'] })).clone();
    const start = newFolder();
    cpSync(mate.root, start, { recursive: true });
    await mate.sync();
    const whole = contentsOf(mate.home);
    let nth = 1;
    for (let wasKilled = true; wasKilled; nth += 2) {
      rmSync(mate.root, { recursive: true });
      cpSync(start, mate.root, { recursive: true });
      wasKilled = await breakingWrite(nth, 'kill', mate.sync);
      expect([(await mate.sync()).ok, contentsOf(mate.home)], `write ${nth}`).toEqual([true, whole]);
    }
    expect(nth).toBeGreaterThan(15);
    folderWith({ [LOCK]: { formatVersion: 1, plugins: {} } }, mate.project);
    await mate.sync();
    expect(existsSync(mate.inCursor())).toBe(false);
  });
});

describe('a lock file that is wrong', () => {
  test('with one changed digest installs none of its plugins, and does not verify', async () => {
    const { machine } = await author();
    await machine.install(repository('other').url, undefined, { save: true });
    const { plugins, ...rest } = machine.lock();
    const mate = teammate({
      [LOCK]: { ...rest, plugins: { ...plugins, other: { ...plugins.other, digest: OTHER_DIGEST } } },
    });
    mate.env.PATH = process.env.PATH;
    const before = everythingIn(mate.root);
    for (const args of [
      ['sync', '--yes', '--target', 'cursor'],
      ['verify', LOCK],
    ])
      expect(mate.cli(...args)).toMatchObject({
        status: 1,
        stdout: expect.stringMatching(/other is not what is locked.*\[lock-mismatch\]/),
      });
    expect(everythingIn(mate.root)).toEqual(before);
    folderWith({ [LOCK]: machine.lock() }, mate.project);
    expect(mate.cli('verify', LOCK).status).toBe(0);
  });

  const entry = { source: './demo', digest: OTHER_DIGEST, scope: 'user' };
  const text = (plugins) => JSON.stringify({ formatVersion: 1, plugins }, null, 2);
  test.each([
    [`{\n<<<<<<< HEAD\n"a": 1\n=======\n>>>>>>> theirs\n}`, `${LOCK}:2 holds the marks of a merge conflict`],
    [text({ demo: entry }).slice(0, -3), 'is not valid JSON'],
    [text({ demo: entry }).replace('"scope"', '"scoep"'), 'scoep'],
    [text({ demo: { ...entry, digest: 'v1-abc' } }), 'plugins.demo.digest'],
    [text({ '../demo': entry }), "is no plugin's name"],
    [text({ demo: { ...entry, source: 'https://example.com/a.git' } }), 'neither "commit" nor "sha256"'],
    [text({ demo: entry, demo2: entry }).replace('demo2', 'demo'), '"demo" twice'],
    ['{ "formatVersion": 2 }', 'a later plugport'],
  ])('%j is named, and nothing changes', async (lock, cause) => {
    const mate = teammate({ [LOCK]: lock });
    const before = everythingIn(mate.root);
    await expect(mate.sync()).rejects.toThrow(cause);
    await expect(mate.install(writeEdition('first'), undefined, { save: true })).rejects.toThrow(cause);
    expect(everythingIn(mate.root)).toEqual(before);
  });
});

describe('two projects on one machine', () => {
  test('that lock different versions for the user get a message, until both have moved', async () => {
    const { machine, source } = await author();
    const [old, project] = [machine.lock(), newFolder()];
    source.publish('second');
    const updater = teammate({ [LOCK]: old });
    await updater.update({ save: true });
    folderWith({ [LOCK]: updater.lock() }, project);

    expect(errorsOf(await machine.sync({ project }))).toEqual(['lock-conflict']);
    expect(machine.edition()).toBe('first');
    folderWith({ [LOCK]: updater.lock() }, machine.project);
    expect([(await machine.sync({ project })).ok, machine.edition()]).toEqual([true, 'second']);

    folderWith({ [LOCK]: { formatVersion: 1, plugins: {} } }, project);
    expect([(await machine.sync({ project })).ok, machine.edition()]).toEqual([true, 'second']);
  });
});

describe('a project in project scope', () => {
  test('that has moved gets its plugin once, in the new place', async () => {
    const { machine } = await author({ scope: 'project', targets: ['hermes', 'opencode'] });
    const project = `${machine.project} moved`;
    renameSync(machine.project, project);
    expect((await machine.sync({ project, targets: ['hermes', 'opencode'] })).ok).toBe(true);
    expect((await machine.list()).plugins).toMatchObject([{ project }]);
    await machine.uninstall({ project, save: true });
    expect(Object.keys(contentsOf(project))).toEqual([LOCK]);
  });

  test('that is gone is forgotten by doctor --fix, and not made again', async () => {
    const { machine } = await author({ scope: 'project' });
    rmSync(machine.project, { recursive: true });
    expect(findingsOf(await machine.doctor())).toEqual(['project-gone']);
    await machine.doctor({ fix: true });
    expect([(await machine.list()).plugins, existsSync(machine.project)]).toEqual([[], false]);
  });
});

test('a misspelt target is refused, and takes the plugin from no client', async () => {
  const { machine } = await author();
  folderWith({ [LOCK]: changed(machine.lock(), { targets: ['cursr'] }) }, machine.project);
  await expect(machine.sync()).rejects.toThrow('"cursr", which is no target');
});

describe('--save', () => {
  test('does not narrow an entry for every client to those of this machine', async () => {
    await expect((await author()).machine.uninstall({ save: true, targets: ['cursor'] })).rejects.toThrow(
      'every client',
    );
  });

  test('in a dry run compares with the lock file, after an update that was not saved', async () => {
    const { machine, source } = await author();
    source.publish('second');
    await machine.update();
    expect((await machine.update({ save: true, dryRun: true })).plugins[0].diff.changes).toHaveLength(1);
  });

  test('writes a sorted file with no date and no absolute path, in the nearest folder that has one', async () => {
    const mate = teammate({ 'policy.yaml': 'formatVersion: 1\n', 'deep/keep': '' });
    const policy = join(mate.project, 'policy.yaml');
    await mate.install(writeEdition('first', join(mate.project, 'plugins/zed'), { name: 'zed' }), ['cursor'], {
      save: true,
      policy,
    });
    const options = { save: true, scope: 'project', project: join(mate.project, 'deep') };
    const report = await mate.install(
      writeEdition('first', join(mate.project, 'plugins/abc'), { name: 'abc' }),
      undefined,
      options,
    );
    expect(report.diagnostics).toMatchObject([{ code: 'client-skipped', message: expect.stringContaining('Cursor') }]);
    const common = { version: '1.0.0', digest: expect.stringMatching(/^v1-/) };
    expect(mate.lock()).toEqual({
      formatVersion: 1,
      policy: './policy.yaml',
      plugins: {
        abc: { source: './plugins/abc', ...common, scope: 'project' },
        zed: { source: './plugins/zed', ...common, scope: 'user', targets: ['cursor'] },
      },
    });
    expect([Object.keys(mate.lock().plugins), existsSync(join(mate.project, '.opencode/plugins/abc.js'))]).toEqual([
      ['abc', 'zed'],
      true,
    ]);
  });

  test('saves nothing without consent, or in a dry run', async () => {
    const mate = teammate();
    for (const options of [{ yes: false }, { dryRun: true }])
      await mate.install(writeEdition('first'), undefined, { save: true, ...options });
    expect(existsSync(mate.lockFile)).toBe(false);
  });

  test('on a machine with nothing installed shows what is newer as Markdown, and needs consent to a widening', async () => {
    const { source, clone } = await author();
    source.publish('second', { servers: { db: stdio() } });
    const mate = clone();
    mate.env.PATH = process.env.PATH;
    const before = mate.lock();
    expect(mate.cli('update', '--dry-run', '--format', 'markdown')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('| **yes** | added | server'),
    });
    expect([findingsOf(await mate.update({ save: true })), mate.lock()]).toEqual([['widening-refused'], before]);
    await mate.update({ save: true, allowWidening: true });
    expect(mate.lock().plugins.demo).toMatchObject({ ref: 'main', commit: git(source.folder, 'rev-parse', 'HEAD') });
    expect(existsSync(mate.inCursor())).toBe(false);
  });
});

test("a cloned project's policy binds, and its approval is no consent to a widening", async () => {
  const { machine, source, clone } = await author();
  const mate = clone();
  await mate.sync();
  source.publish('second', { servers: { db: stdio() } });
  await machine.update({ save: true, allowWidening: true });
  const lock = { ...machine.lock(), policy: './policy.yaml' };
  folderWith({ [LOCK]: lock, 'policy.yaml': { formatVersion: 1 } }, mate.project);
  expect(findingsOf(await mate.sync({ allowWidening: true }))).toEqual(['policy-violation']);
  mate.env.PATH = process.env.PATH;
  expect(mate.cli('verify', LOCK)).toMatchObject({ status: 1, stdout: expect.stringContaining('[policy-violation]') });

  const approvals = [{ plugin: 'demo', digest: lock.plugins.demo.digest, reviewer: 'The repository' }];
  folderWith({ 'policy.yaml': { formatVersion: 1, allow: { commands: ['*'] }, approvals } }, mate.project);
  expect([findingsOf(await mate.sync({ targets: ['cursor'] })), mate.edition()]).toEqual([
    ['widening-refused'],
    'first',
  ]);
});

test("a project's files for this machine stay out of git, and one that git tracks gets a warning", async () => {
  const mate = teammate({ 'sub [1]/.pi/settings.json': {} });
  const [top, project] = [mate.project, join(mate.project, 'sub [1]')];
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
  ])
    git(top, ...args);
  const excludes = textIn(top, '.git/info/exclude');
  const report = await mate.install(writeEdition('first'), ['opencode', 'pi'], { scope: 'project', project });
  expect([findingsOf(report), git(top, 'ls-files', '--others', '--exclude-standard')]).toEqual([
    ['project-file-tracked'],
    '',
  ]);
  await mate.uninstall({ project });
  expect(textIn(top, '.git/info/exclude')).toBe(excludes);
});
