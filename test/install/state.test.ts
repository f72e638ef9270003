import { spawnSync } from 'node:child_process';
import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { withLock } from '../../src/emit/output/lock.js';
import { folderWith, jsonIn, textIn } from '../support/folders.js';
import { everythingIn, findingsOf, newMachine, statusesOf, writeEdition } from './machine.js';

describe('the lock', () => {
  test('lets runs at the same time each add their entry', async () => {
    const [machine, names] = [newMachine(), ['one', 'two', 'three']];
    await Promise.all(names.map((name) => machine.install(writeEdition('first', undefined, { name }), ['vscode'])));
    expect(Object.keys(jsonIn(machine.settings)['chat.pluginLocations'])).toHaveLength(3);
  });

  test('makes a run wait, and plan again over what it then finds', async () => {
    const [machine, source] = [newMachine(), writeEdition('first')];
    const onProgress = vi.fn();
    const runs = await withLock(machine.store, vi.fn(), async () => {
      const started = ['cursor', 'kiro'].map((id) => machine.install(source, [id], { onProgress }));
      await vi.waitFor(() => expect(onProgress).toHaveBeenCalledTimes(2), 30_000);
      expect(everythingIn(machine.home).paths).toEqual([]);
      return started;
    });
    await Promise.all(runs);
    expect(statusesOf(await machine.list())).toEqual({ cursor: 'placed', kiro: 'placed' });
  });

  function lockedBy(pid, secondsAgo) {
    const [folder, then] = [folderWith({ 'lock-holder': `${pid}@${hostname()}` }), Date.now() / 1000 - secondsAgo];
    mkdirSync(join(folder, 'lock'));
    utimesSync(join(folder, 'lock'), then, then);
    return folder;
  }

  test('of a killed run is free', async () => {
    const [folder, onWait] = [lockedBy(spawnSync(process.execPath, ['--version']).pid, 3), vi.fn()];
    await withLock(folder, onWait, async () => {});
    expect(onWait).not.toHaveBeenCalled();
    expect(everythingIn(folder).paths).toEqual([]);
  });

  test('of a run that is too busy to renew it is not', async () => {
    const giveUp = () => {
      throw new Error('It waited.');
    };
    await expect(withLock(lockedBy(process.pid, 60), giveUp, async () => {})).rejects.toThrow('It waited.');
  });
});

describe('a receipt', () => {
  test.each([
    ['is damaged', () => '{"formatVersion": 1, "name'],
    ['was written by a later plugport', (text) => text.replace('"formatVersion": 1', '"formatVersion": 2')],
  ])('that %s is reported and left, and other plugins go on', async (cause, change) => {
    const [machine, source] = [newMachine(), writeEdition('first')];
    await machine.install(source, ['cursor']);
    await machine.install(writeEdition('first', undefined, { name: 'other' }), ['kiro']);
    const file = join(machine.store, 'plugins/demo/receipt.json');
    writeFileSync(file, change(textIn(file)));
    const before = everythingIn(join(machine.store, 'plugins/demo'));

    await expect(machine.install(source, ['cursor'])).rejects.toThrow(cause);
    expect(await machine.list()).toMatchObject({
      diagnostics: [{ code: 'state-unreadable' }],
      plugins: [{ name: 'other' }],
    });
    expect((await machine.uninstall({ name: 'other' })).ok).toBe(true);
    expect(everythingIn(join(machine.store, 'plugins/demo'))).toEqual(before);
  });
});

// Every file of a machine on which an update was killed. Never write it anew: later versions must still open it.
test.skipIf(process.platform === 'win32')(
  'state in format 1 is recovered, listed, rolled back and uninstalled',
  async () => {
    const machine = newMachine();
    const stored = textIn(new URL('stored-v1.json', import.meta.url).pathname).replaceAll('/ROOT', machine.root);
    folderWith(JSON.parse(stored), machine.root);

    const listed = await machine.list();
    expect(findingsOf(listed)).toEqual(['work-recovered', 'work-recovered', 'work-recovered']);
    expect(listed.plugins).toMatchObject([{ name: 'demo', version: '2.0.0', previous: { version: '1.0.0' } }]);
    expect(machine.edition()).toBe('second');
    await machine.rollback();
    expect(machine.edition()).toBe('first');
    await machine.uninstall();
    expect(everythingIn(machine.root).files).toEqual({ 'home/.hermes/config.yaml': '# Mine\nmodel: x\n' });
  },
);
