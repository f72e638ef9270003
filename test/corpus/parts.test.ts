import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { build } from '../../src/index.js';
import { copyCorpus } from '../support/corpus.js';
import { newFolder } from '../support/folders.js';
import { describeShared } from '../support/shared.js';

const KINDS = ['command', 'agent', 'hook', 'rule'];
const partsIn = ({ ledger }) => ledger.filter(({ kind }) => KINDS.includes(kind));
const keysOf = (target) =>
  partsIn(target)
    .map(({ kind, name }) => `${kind} ${name}`)
    .sort();

describeShared('the corpus', () => {
  test('every plugin builds for every target, with each part once in each ledger and a reason for each change', async () => {
    const plugins = copyCorpus();
    const out = newFolder();
    let parts = 0;
    for (const { id, folder } of plugins) {
      const [{ targets }] = (await build({ source: folder, out, targets: ['all'] })).plugins;
      expect(Object.keys(targets), id).toHaveLength(13);
      for (const [name, target] of Object.entries(targets)) {
        expect.soft(keysOf(target), `${id} for ${name}`).toEqual(keysOf(targets.portable));
        expect.soft(partsIn(target).filter(({ outcome, reason }) => outcome !== 'kept' && !reason)).toEqual([]);
      }
      parts += keysOf(targets.portable).length;
    }
    rmSync(out, { recursive: true });
    expect([plugins.length, parts > 250]).toEqual([211, true]);
  }, 600_000);
});
