import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { folderWith } from '../support/folders.js';
import { remote, stdio } from '../support/plugins.js';
import { everythingIn, findingsOf, newMachine, statusesOf, writeEdition } from './machine.js';

const REACHING = {
  servers: { local: stdio({ args: ['${PLUGIN_ROOT}/serve.js'] }), api: remote() },
  settings: {
    inputs: { TOKEN: { description: 'A token.', secret: true, fills: [{ server: 'local', env: 'TOKEN' }] } },
  },
  files: { 'serve.js': '' },
};

describe('an install', () => {
  const source = writeEdition('first', undefined, REACHING);

  test('with no terminal and no --yes shows what runs, is reached, is needed and changes, and then refuses', () => {
    const machine = newMachine();
    const before = everythingIn(machine.root);
    const { status, stdout, stderr } = machine.cli('install', source, '--target', 'cursor');
    for (const fact of ['node ${PLUGIN_ROOT}/serve.js', 'example.com', 'TOKEN', join('.cursor', 'plugins', 'local')])
      expect(stderr).toContain(fact);
    expect({ status, stdout }).toEqual({ status: 2, stdout: expect.stringContaining('[consent-missing]') });
    expect(everythingIn(machine.root)).toEqual(before);
  });

  test('stops at the plan with --dry-run, even beside --yes', async () => {
    const machine = newMachine();
    const before = everythingIn(machine.root);
    const report = await machine.install(source, ['cursor'], { dryRun: true });
    expect(report).toMatchObject({
      ok: true,
      plugins: [
        {
          plan: { servers: [{ name: 'local' }, { name: 'api' }], inputs: [{ name: 'TOKEN' }] },
          targets: { cursor: { status: 'planned', files: [machine.inCursor()] } },
        },
      ],
    });
    expect(everythingIn(machine.root)).toEqual(before);
  });

  test.each([true, false])('asks once for all plugins and clients, before any write, and heeds %s', async (answer) => {
    const [machine, several] = [newMachine(), folderWith({})];
    for (const name of ['demo', 'more']) writeEdition('first', join(several, name), { name });
    const before = everythingIn(machine.root);
    const ask = vi.fn(async () => {
      expect(everythingIn(machine.root)).toEqual(before);
      return answer;
    });
    const { ok } = await machine.install(several, ['cursor', 'hermes'], { yes: false, ask });
    expect(ask).toHaveBeenCalledOnce();
    expect([ok, existsSync(machine.inCursor('more')), existsSync(machine.store)]).toEqual([answer, answer, answer]);
  });

  test('that would change nothing asks nothing', async () => {
    const machine = newMachine();
    await machine.install(source, ['cursor']);
    const report = await machine.install(source, ['cursor'], { yes: false });
    expect(report).toMatchObject({ ok: true, plugins: [{ targets: { cursor: { changed: false } } }] });
  });
});

describe('a version that can do more', () => {
  async function beforeWidening() {
    const [machine, source] = [newMachine(), writeEdition('first')];
    await machine.install(source, ['cursor']);
    writeEdition('second', source, { servers: { api: remote() } });
    return { machine, source };
  }

  test('is shown as a diff, and --yes does not agree to it', async () => {
    const { machine } = await beforeWidening();
    const { status, stdout, stderr } = machine.cli('update', '--yes');
    expect(stderr).toMatch(/api.*example\.com/s);
    expect(stderr).toContain('widens');
    expect({ status, stdout }).toEqual({ status: 2, stdout: expect.stringContaining('[widening-refused]') });
    expect(machine.edition()).toBe('first');
  });

  test('is shown with its changed text by --dry-run', async () => {
    const { machine } = await beforeWidening();
    expect(machine.cli('update', '--dry-run')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/-first\s.*\+second/s),
    });
  });

  test('does not get in through install either', async () => {
    const { machine, source } = await beforeWidening();
    expect(findingsOf(await machine.install(source, ['cursor', 'kiro']))).toContain('widening-refused');
    expect(machine.edition()).toBe('first');
  });

  test('needs both --yes and --allow-widening with no terminal', async () => {
    const { machine } = await beforeWidening();
    expect(findingsOf(await machine.update({ yes: false, allowWidening: true }))).toContain('consent-missing');
    expect(statusesOf(await machine.update({ allowWidening: true }))).toEqual({ cursor: 'placed' });
    expect(machine.edition()).toBe('second');
  });

  test('is named in the question', async () => {
    const { machine } = await beforeWidening();
    await machine.update({ ask: async ({ widening }) => widening.join() === 'demo' });
    expect(machine.edition()).toBe('second');
  });

  test('holds back no other plugin', async () => {
    const { machine } = await beforeWidening();
    const other = writeEdition('first', undefined, { name: 'other' });
    await machine.install(other, ['cursor']);
    writeEdition('second', other, { name: 'other' });
    expect((await machine.update()).ok).toBe(false);
    expect([machine.edition(), machine.edition('other')]).toEqual(['first', 'second']);
  });

  test('is let in by an approval of its digest, and by no other', async () => {
    const { machine } = await beforeWidening();
    const [{ digest }] = (await machine.update({ dryRun: true })).plugins;
    const approving = (approved) =>
      policyFile({
        allow: { hosts: ['example.com'] },
        approvals: [{ plugin: 'demo', digest: approved, reviewer: 'A' }],
      });
    const wrong = approving(`v1-${'0'.repeat(64)}`);
    expect(findingsOf(await machine.update({ policy: wrong, allowWidening: true }))).toContain('policy-violation');
    expect(machine.edition()).toBe('first');
    await machine.update({ policy: approving(digest) });
    expect(machine.edition()).toBe('second');
  });

  test('is not let in by a grant alone', async () => {
    const { machine } = await beforeWidening();
    const policy = policyFile({ allow: { hosts: ['example.com'] } });
    expect(findingsOf(await machine.update({ policy }))).toContain('widening-refused');
  });

  test('stops an update under PLUGPORT_POLICY, whatever the flags', async () => {
    const { machine } = await beforeWidening();
    machine.env.PLUGPORT_POLICY = policyFile({});
    const { status, stdout } = machine.cli('update', '--yes', '--allow-widening');
    expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringContaining('allow.hosts') });
    expect(machine.edition()).toBe('first');
  });

  test('shows in a diff against the installed copy', async () => {
    const { machine, source } = await beforeWidening();
    // A home that is a repository of dotfiles often ignores everything.
    folderWith({ '.git/HEAD': '', '.gitignore': '*' }, machine.root);
    const { status, json } = machine.cli('diff', 'installed:demo', source, '--fail-on', 'widening', '--json');
    expect(status).toBe(1);
    expect(json().changes).toContainEqual(expect.objectContaining({ kind: 'server', name: 'api', widens: true }));
    expect(json().changes).toContainEqual(expect.objectContaining({ name: 'greet', change: 'changed' }));
  });
});

describe('a policy', () => {
  test('that is broken stops the install with exit code 1, and names the rule', () => {
    const [machine, source] = [newMachine(), writeEdition('first', undefined, { servers: { api: remote() } })];
    const before = everythingIn(machine.root);
    const { status, stdout } = machine.cli(
      'install',
      source,
      '--target',
      'cursor',
      '--yes',
      '--policy',
      policyFile({}),
    );
    expect({ status, stdout }).toEqual({ status: 1, stdout: expect.stringContaining('allow.hosts') });
    expect(everythingIn(machine.root)).toEqual(before);
  });

  test('narrows the clients that are found, and refuses another that is named', async () => {
    const [machine, source] = [newMachine({ '.cursor/a': '', '.kiro/a': '' }), writeEdition('first')];
    const policy = policyFile({ targets: ['kiro'] });
    expect(findingsOf(await machine.install(source, ['cursor'], { policy }))).toEqual(['policy-violation']);
    expect(statusesOf(await machine.install(source, undefined, { policy }))).toEqual({ kiro: 'placed' });
  });

  test('judges the source', async () => {
    const policy = policyFile({ sources: ['github.com/acme'] });
    const report = await newMachine().install(writeEdition('first'), ['cursor'], { policy });
    expect(findingsOf(report)).toEqual(['policy-violation']);
  });

  test('allows a rollback to the version that the approval names', async () => {
    const [machine, source] = [newMachine(), writeEdition('first')];
    await machine.install(source, ['cursor']);
    writeEdition('second', source, { manifest: { version: '2.0.0' } });
    const [{ digest }] = (await machine.update()).plugins;
    const approving = (rollback) => policyFile({ approvals: [{ plugin: 'demo', digest, reviewer: 'A', rollback }] });
    expect(findingsOf(await machine.rollback({ policy: approving('0.9.0') }))).toContain('policy-violation');
    await machine.rollback({ policy: approving('1.0.0') });
    expect(machine.edition()).toBe('first');
  });
});

function policyFile(rules) {
  return join(folderWith({ 'policy.yaml': { formatVersion: 1, ...rules } }), 'policy.yaml');
}
