import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { doctor } from '../../src/commands/doctor.js';
import { list } from '../../src/commands/list.js';
import { rollback } from '../../src/commands/rollback.js';
import { uninstall } from '../../src/commands/uninstall.js';
import { update } from '../../src/commands/update.js';
import { policyFile } from '../review/plugins.js';
import { contentsOf, folderWith, jsonIn } from '../support/folders.js';
import { claudeFiles, sessionHook, stdio } from '../support/plugins.js';
import { editionIn, findingsOf, newMachine, statusesOf, writeEdition } from './machine.js';

const messagesOf = ({ plugins }, wanted) =>
  plugins.flatMap(({ diagnostics }) => diagnostics.filter(({ code }) => code === wanted).map(({ message }) => message));

describe('what was added to an installed copy or edited there', () => {
  async function tampered(target, files) {
    const [machine, source] = [newMachine(), writeEdition('first')];
    const { path } = (await machine.install(source, [target])).plugins[0].targets[target];
    folderWith(files, target === 'cursor' ? machine.inCursor() : resolve(path));
    return { machine, source };
  }
  const lost = (report) => messagesOf(report, 'local-changes-replaced');
  const ADDED = { 'notes.md': 'Mine', 'skills/mine/SKILL.md': 'Mine', 'skills/__pycache__/a.pyc': '' };

  test.each(['cursor', 'vscode'])('is named in the plan of an update and of an uninstall, in %s', async (target) => {
    const { machine, source } = await tampered(target, ADDED);
    expect(findingsOf(await machine.update())).toEqual([]);
    writeEdition('second', source);
    for (const command of [machine.update, machine.uninstall])
      expect(lost(await command({ dryRun: true }))).toEqual([expect.stringMatching(/: notes\.md and skills\/mine\.$/)]);
  });

  test('is named when the same version is put back', async () => {
    const { machine } = await tampered('cursor', { 'notes.md': 'Mine', 'skills/greet/SKILL.md': 'Mine' });
    const both = [expect.stringContaining('notes.md'), expect.stringContaining('the edits to skills/greet/SKILL.md')];
    expect(lost(await machine.update({ dryRun: true }))).toEqual(both);
    expect(lost(await machine.doctor({ fix: true }))).toEqual(both);
  });

  test('is not what another version of plugport generated', async () => {
    const machine = newMachine();
    const servers = { db: stdio({ args: ['${PLUGIN_DATA}/db'] }) };
    const { plugins } = await machine.install(writeEdition('first', undefined, { servers }), ['vscode']);
    const folder = resolve(plugins[0].targets.vscode.path);
    const generated = Object.keys(contentsOf(folder)).filter((path) => /^\.plugport\/(?!installed)/.test(path));
    expect(generated).not.toEqual([]);
    folderWith({ [generated[0]]: 'Older', '.plugport/gone.mjs': '' }, folder);
    expect(findingsOf(await machine.doctor())).toEqual(['drift']);

    const file = join(machine.store, 'plugins/demo/receipt.json');
    writeFileSync(
      file,
      JSON.stringify(jsonIn(file), (key, value) => (key === 'bundle' ? undefined : value)),
    );
    expect(await machine.doctor()).toMatchObject({
      ok: true,
      plugins: [{ diagnostics: [{ code: 'bundle-outdated' }] }],
    });
    expect(lost(await machine.update())).toEqual([]);
    expect(findingsOf(await machine.doctor())).toEqual([]);
  });
});

describe('the policy that a plugin was installed under', () => {
  async function approved() {
    const [machine, source] = [newMachine(), writeEdition('first')];
    const [{ digest }] = (await machine.install(source, ['cursor'])).plugins;
    const policy = policyFile({ sources: [source], approvals: [{ plugin: 'demo', digest, reviewer: 'Kim' }] });
    expect((await machine.install(source, ['cursor'], { policy })).ok).toBe(true);
    return { machine, source, policy };
  }

  test('still warns in a run without it, and fails the doctor', async () => {
    const { machine, source } = await approved();
    expect([...findingsOf(await machine.update()), ...findingsOf(await machine.doctor())]).toEqual([]);
    writeEdition('second', source);
    const unapproved = [expect.stringContaining('is not what Kim approved')];
    const plans = [];
    await machine.update({ onPlan: (plan) => plans.push(plan) });
    expect(messagesOf(plans[0], 'policy-not-enforced')).toEqual(unapproved);
    const examined = await machine.doctor();
    expect([examined.ok, messagesOf(examined, 'policy-violation')]).toEqual([false, unapproved]);
    expect([...findingsOf(await machine.rollback()), ...findingsOf(await machine.doctor())]).toEqual([]);
  });

  test('is missed when its file is gone, until another takes its place', async () => {
    const { machine, policy } = await approved();
    rmSync(policy);
    for (const command of [machine.update, machine.doctor])
      expect(messagesOf(await command(), 'policy-not-enforced')).toEqual([expect.stringContaining('does not exist')]);
    await machine.update({ policy: policyFile({}) });
    expect(findingsOf(await machine.doctor())).toEqual([]);
  });
});

describe('what a plugin needs of the machine', () => {
  const inputs = { TOKEN: { required: true, fills: [{ server: 'db', env: 'TOKEN' }] }, OPTIONAL: {} };
  const source = writeEdition('first', undefined, {
    settings: { inputs },
    servers: { db: stdio({ command: 'node' }) },
  });
  const unmet = (report) => findingsOf(report).filter((code) => /^(?:plugin-program-missing|input-unset)$/.test(code));

  test('is missed once by install, update and doctor', async () => {
    const machine = newMachine({}, { variables: { PATH: '' } });
    const reports = [
      await machine.install(source, ['vscode', 'opencode']),
      await machine.update(),
      await machine.doctor(),
    ];
    for (const report of reports) expect(unmet(report)).toEqual(['plugin-program-missing', 'input-unset']);
  });

  test('includes Node, for a translated hook', async () => {
    const hooked = folderWith(claudeFiles({ manifest: sessionHook('echo hi') }));
    expect(unmet(await newMachine({}, { variables: { PATH: '' } }).install(hooked, ['cursor']))).toEqual([
      'plugin-program-missing',
    ]);
    expect(unmet(await newMachine().install(hooked, ['cursor']))).toEqual([]);
  });

  test('is not mentioned when it is there', async () => {
    const machine = newMachine({}, { variables: { TOKEN: 'x' } });
    expect(unmet(await machine.install(source, ['vscode', 'opencode']))).toEqual([]);
    expect(unmet(await machine.doctor())).toEqual([]);
  });

  test('is missed only at first in a client that stores the value itself', async () => {
    const machine = newMachine();
    expect(unmet(await machine.install(source, ['cursor']))).toEqual(['input-unset']);
    expect(unmet(await machine.doctor())).toEqual([]);
  });
});

test("an install has the adapter's remarks", async () => {
  const source = writeEdition('first', undefined, { manifest: { keywords: [] } });
  expect(messagesOf(await newMachine().install(source, ['kiro'], { dryRun: true }), 'target-limit')).toEqual([
    expect.stringContaining('keywords'),
  ]);
});

test('a receipt of an unknown target holds up no command, plugin or client', async () => {
  const custom = { ...ADAPTERS.find(({ id }) => id === 'kiro'), id: 'custom', dialect: undefined, legacy: undefined };
  const machine = newMachine({}, { adapters: [...ADAPTERS, custom] });
  const sources = { alone: ['custom'], demo: ['custom', 'cursor'], other: ['cursor'] };
  for (const [name, targets] of Object.entries(sources)) {
    const source = writeEdition('first', undefined, { name });
    await machine.install(source, targets);
    writeEdition('second', source, { name });
  }
  const options = { env: machine.env, yes: true };
  for (const command of [update, list, doctor]) {
    const report = await command(ADAPTERS, options);
    expect([report.ok, messagesOf(report, 'target-skipped').length]).toEqual([true, 2]);
  }
  expect([machine.edition('demo'), machine.edition('other')]).toEqual(['second', 'second']);
  expect((await rollback(ADAPTERS, { ...options, name: 'demo' })).ok).toBe(true);

  const removal = await uninstall(ADAPTERS, { ...options, name: 'demo' });
  expect([removal.ok, statusesOf(removal)]).toEqual([false, { cursor: 'removed' }]);
  expect(editionIn(machine.home, '.kiro/powers/installed/demo')).toBe('first');
  expect(statusesOf(await machine.uninstall())).toEqual({ custom: 'removed' });
});

test("a project's plugin is found from a folder inside the project, and from no other", async () => {
  const [machine, source] = [newMachine(), writeEdition('first')];
  await machine.install(source, ['hermes'], { scope: 'project' });
  const project = join(machine.project, 'src', 'deep');
  mkdirSync(project, { recursive: true });
  writeEdition('second', source);
  expect((await machine.update({ project: `${machine.project}-2` })).plugins).toEqual([]);
  expect(statusesOf(await machine.update({ project, dryRun: true }))).toEqual({ hermes: 'planned' });
  expect(statusesOf(await machine.uninstall({ project }))).toEqual({ hermes: 'removed' });
});
