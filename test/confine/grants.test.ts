import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { grantsVariable } from '../../src/confine/rules.js';
import { grantedAddresses } from '../../src/confine/wrapper/proxy.js';
import { everythingIn, findingsOf, newMachine, writeEdition } from '../install/machine.js';
import { folderWith, jsonIn, newFolder } from '../support/folders.js';
import { pluginFolder, stdio } from '../support/plugins.js';

const policyWith = (confine) => join(folderWith({ 'policy.yaml': { formatVersion: 1, confine } }), 'policy.yaml');

describe('a host', () => {
  test.each([
    [['api.example'], 'api.example', '93.184.216.34', undefined],
    [['*.example'], 'api.example', '93.184.216.34', undefined],
    [['api.example:8443'], 'api.example', '93.184.216.34', 'host api.example:443'],
    [['api.example'], 'api.example.evil.test', '93.184.216.34', 'host api.example.evil.test:443'],
    [['api.example'], 'api.example', '10.0.0.5', 'address 10.0.0.5:443'],
    [['api.example'], 'api.example', '::ffff:127.0.0.1', 'address [::ffff:127.0.0.1]:443'],
    [['api.example'], 'api.example', 'fd00::1', 'address [fd00::1]:443'],
    [['api.example', '10.0.0.5'], 'api.example', '10.0.0.5', undefined],
    [['*'], '192.168.1.1', '192.168.1.1', 'address 192.168.1.1:443'],
    [['*'], 'localhost', '127.0.0.1', 'address 127.0.0.1:443'],
    [['localhost'], 'localhost', '::1', undefined],
    [['*'], 'denied.example', '93.184.216.34', 'host denied.example:443'],
  ])('under %j, %s at %s is refused as: %s', async (hosts, host, address, refusal) => {
    const [noted, asked] = [[], []];
    const resolve = async (name) => asked.push(name) && [{ address }];
    const grant = { hosts, denied: { hosts: ['denied.example'] } };
    const found = await grantedAddresses(grant, (...words) => noted.push(words.join(' ')), host, 443, resolve).catch(
      () => [],
    );
    expect([noted[0], found]).toEqual([refusal, refusal ? [] : [{ address }]]);
    expect(asked).toEqual(refusal?.startsWith('host') ? [] : [host]);
  });
});

test("a policy's denial wins over a granted variable", () => {
  const grant = { secrets: ['ACME_*'], denied: { secrets: ['ACME_ADMIN'] } };
  expect(['ACME_TOKEN', 'ACME_ADMIN', 'OTHER'].map((name) => grantsVariable(grant, name))).toEqual([
    true,
    false,
    false,
  ]);
});

describe('installing under a grant', () => {
  test('with nothing to enforce it, says what to install and changes nothing', async () => {
    const machine = newMachine();
    const before = everythingIn(machine.root);
    const { status, stdout } = machine.cli(
      'install',
      pluginFolder({ servers: { db: stdio() } }),
      '--confine',
      '--target',
      'cursor',
      '--yes',
    );
    expect([status, stdout]).toEqual([2, expect.stringContaining('[confinement-unavailable]')]);
    expect(everythingIn(machine.root)).toEqual(before);
  });

  test('a plugin with no program needs no engine, and a version that brings one is not let out', async () => {
    const [machine, source] = [newMachine(), writeEdition('first')];
    expect((await machine.install(source, ['cursor'], { confine: true })).ok).toBe(true);
    // An earlier plugport would ignore the grant, and so must not read the receipt.
    expect(jsonIn(machine.store, 'plugins/demo/receipt.json').formatVersion).toBe(2);
    writeEdition('second', source, { servers: { db: stdio() } });
    expect(findingsOf(await machine.update({ allowWidening: true }))).toContain('confinement-unavailable');
    expect(machine.edition()).toBe('first');

    expect((await machine.install(source, ['cursor'], { confine: false, allowWidening: true })).ok).toBe(true);
    expect(jsonIn(machine.store, 'plugins/demo/receipt.json').formatVersion).toBe(1);
  });

  test.each([
    [{ demo: { read: ['~/missing'] } }, 'does not exist'],
    [{ demo: { write: ['~/..'] } }, 'change its own grant'],
    [{ demo: { read: ['/'] } }, 'processes and devices'],
    [{ demo: { hosts: ['https://example.com/'] } }, 'is not a host'],
    [{ demo: { host: ['example.com'] } }, 'host'],
    [{ 'demo-*': {} }, "is not a plugin's name"],
  ])('refuses %j', async (confine, cause) => {
    await expect(
      newMachine().install(writeEdition('first'), ['cursor'], { policy: policyWith(confine) }),
    ).rejects.toThrow(cause);
  });

  test('a grant that the policy has dropped or narrowed is named, and so is lifting one', async () => {
    const [machine, source, policy] = [
      newMachine(),
      writeEdition('first'),
      policyWith({ demo: { hosts: ['a.example'] } }),
    ];
    const messages = ({ plugins }) => plugins[0].diagnostics.map(({ message }) => message).join();
    const rewrite = (confine) => folderWith({ 'policy.yaml': { formatVersion: 1, confine } }, join(policy, '..'));
    await machine.install(source, ['cursor'], { policy });
    rewrite({ demo: {} });
    expect(messages(await machine.update())).toContain('not the one in force');
    rewrite(undefined);
    for (const report of [await machine.update({ policy }), await machine.doctor()])
      expect(messages(report)).toContain('keeps the grant that it had');
    expect((await machine.update({ confine: true })).plugins[0].targets.cursor.confinement.grant.hosts).toEqual([]);
    expect(messages(await machine.update({ confine: false }))).toContain('no longer be confined');
  });

  test('a misspelt name does not leave it unconfined in silence', async () => {
    const { plugins } = await newMachine().install(writeEdition('first', newFolder()), ['cursor'], {
      policy: policyWith({ dmeo: {} }),
    });
    expect(plugins[0].diagnostics).toMatchObject([{ code: 'grant-not-enforced', hint: 'Is "dmeo" meant for it?' }]);
  });
});
