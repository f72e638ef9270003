import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { policyFile } from '../review/plugins.js';
import { contentsOf, folderWith, Link, newFolder } from '../support/folders.js';
import { claudeFiles, sessionHook } from '../support/plugins.js';
import { everythingIn, findingsOf, newMachine, writeEdition } from './machine.js';

const found = ({ diagnostics, plugins }, wanted) =>
  [...diagnostics, ...plugins.flatMap((plugin) => plugin.diagnostics)].filter(({ code }) => code === wanted);

describe("the user's changes to an installed copy", () => {
  const MINE = { '.env': 'KEY=1', 'notes/a.md': 'Mine', 'skills/greet/SKILL.md': 'Edited' };
  async function changed(files = MINE) {
    const machine = newMachine();
    await machine.install(writeEdition('first'), ['cursor']);
    folderWith(files, machine.inCursor());
    return machine;
  }
  const savedBy = (report) =>
    found(report, 'local-changes-replaced').map(({ hint }) => contentsOf(/ in (.*)\.$/.exec(hint)[1]));

  test.each(['doctor', 'update', 'uninstall'])('are kept where %s says', async (command) => {
    const machine = await changed();
    expect(savedBy(await machine[command]({ fix: true }))).toEqual([MINE, MINE]);
  });

  test('are not copied by a dry run', async () => {
    const machine = await changed();
    const before = everythingIn(machine.root);
    await machine.uninstall({ dryRun: true });
    expect(everythingIn(machine.root)).toEqual(before);
  });

  test("are kept when plugport's own copy is not there to compare with", async () => {
    const machine = await changed();
    rmSync(join(machine.store, 'plugins/demo/copies'), { recursive: true });
    expect(savedBy(await machine.uninstall())).toContainEqual(expect.objectContaining(MINE));
  });

  test.skipIf(process.platform === 'win32')('keep a link as a link', async () => {
    const machine = await changed({ elsewhere: new Link('../nowhere') });
    expect(savedBy(await machine.uninstall())).toEqual([{ elsewhere: '-> ../nowhere' }]);
  });

  test('stay in place when they cannot be copied', async () => {
    const machine = await changed();
    folderWith({ saved: 'A file' }, machine.store);
    await expect(machine.uninstall()).rejects.toThrow();
    expect(contentsOf(machine.inCursor())).toMatchObject(MINE);
  });
});

describe('a setting that turns hooks off', () => {
  const guarded = folderWith(claudeFiles({ files: { 'hooks/hooks.json': sessionHook('true') } }));
  // A plan runs no client, so it needs none of their programs.
  const adapters = ADAPTERS.map((adapter) => ({
    ...adapter,
    installer: async () => ({ installer: { ...(await adapter.installer()).installer, folders: () => [] } }),
  }));

  test.each([
    ['claude-code', '.claude/settings.json', { disableAllHooks: true }],
    ['copilot-cli', '.copilot/settings.json', { disableAllHooks: true }],
    ['qwen-code', '.qwen/settings.json', { disableAllHooks: true }],
    ['gemini-cli', '.gemini/settings.json', { hooksConfig: { enabled: false } }],
    ['codex', '.codex/config.toml', '[features]\nhooks = false\n'],
  ])('is named in the plan for %s, if the plugin has hooks', async (target, path, content) => {
    const warnings = async (home, source) =>
      found(await newMachine(home, { adapters }).install(source, [target], { dryRun: true }), 'hooks-disabled');
    expect(await warnings({ [path]: content }, guarded)).toMatchObject([
      { target, message: expect.stringContaining(join(path)) },
    ]);
    expect(await warnings({}, guarded)).toEqual([]);
    expect(await warnings({ [path]: content }, writeEdition('first'))).toEqual([]);
  });

  test("gives way to the project's own", async () => {
    const machine = newMachine({ '.claude/settings.json': { disableAllHooks: true } }, { adapters });
    folderWith({ '.claude/settings.json': { disableAllHooks: false } }, machine.project);
    const report = await machine.install(guarded, ['claude-code'], { dryRun: true, scope: 'project' });
    expect(findingsOf(report)).not.toContain('hooks-disabled');
  });

  test('is found by doctor', async () => {
    const machine = newMachine();
    folderWith({ [relative(machine.home, machine.settings)]: { 'chat.useHooks': false } }, machine.home);
    await machine.install(guarded, ['vscode']);
    expect(findingsOf(await machine.doctor())).toContain('hooks-disabled');
  });
});

test('a command on a plugin in both scopes names the copy that it passes over', async () => {
  const [machine, source] = [newMachine(), writeEdition('first')];
  await machine.install(source, ['cursor']);
  await machine.install(source, ['hermes'], { scope: 'project' });
  writeEdition('second', source);
  expect(findingsOf(await machine.update({ name: 'demo', scope: 'user', dryRun: true }))).toEqual([]);
  for (const command of [machine.update, machine.rollback, machine.uninstall]) {
    expect(found(await command({ name: 'demo' }), 'other-scope-skipped')).toMatchObject([
      { message: expect.stringContaining(machine.project) },
    ]);
  }
  expect(findingsOf(await machine.uninstall())).toEqual([]);
});

test('a denied catalog is refused before its remote entry is fetched', async () => {
  const entry = { name: 'other', source: { source: 'url', url: `file://${encodeURI(newFolder())}/missing` } };
  const catalog = folderWith({
    '.claude-plugin/marketplace.json': { name: 'c', owner: { name: 'me' }, plugins: [entry] },
  });
  const policy = policyFile({ deny: { sources: [catalog] } });
  expect(await newMachine().install(catalog, ['cursor'], { plugin: 'other', policy })).toMatchObject({
    ok: false,
    plugins: [],
    diagnostics: [{ code: 'policy-violation', message: expect.stringContaining('deny.sources[0]') }],
  });
});
