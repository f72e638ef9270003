import { readFileSync, rmSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { PAGE, partsIn, withShares } from '../../scripts/shares-table.js';
import { build } from '../../src/index.js';
import { copyCorpus } from '../support/corpus.js';
import { newFolder } from '../support/folders.js';
import { describeShared } from '../support/shared.js';

const keysOf = (target) =>
  partsIn(target)
    .map(({ kind, name }) => `${kind} ${name}`)
    .sort();

describeShared('the corpus', () => {
  const plugins = [];
  beforeAll(async () => {
    const out = newFolder();
    for (const { id, folder } of copyCorpus()) {
      plugins.push({
        id,
        ...(await build({ source: folder, out, targets: ['all', 'kimi-code', 'kilo', 'droid'] })).plugins[0],
      });
    }
    rmSync(out, { recursive: true });
  });

  test('every plugin builds for every target, with each part once in each ledger and a reason for each change', () => {
    expect(plugins).toHaveLength(211);
    for (const { id, targets } of plugins) {
      expect(Object.keys(targets), id).toHaveLength(18);
      for (const [name, target] of Object.entries(targets)) {
        expect.soft(keysOf(target), `${id} for ${name}`).toEqual(keysOf(targets.portable));
        expect.soft(partsIn(target).filter(({ outcome, reason }) => outcome !== 'kept' && !reason)).toEqual([]);
      }
    }
  });

  test('docs/reference/losses.md has the current shares', () => {
    const page = readFileSync(PAGE, 'utf8');
    expect(page.match(/^\| `codex` /gm)).toHaveLength(2);
    expect(page, 'Run `node scripts/part-shares.js`.').toBe(withShares(page, plugins));
  });

  // The skill's files lie one folder down.
  test('only one skill has broken links', () => {
    const broken = plugins.flatMap(({ diagnostics }) => diagnostics.filter(({ code }) => code === 'link-broken'));
    expect([...new Set(broken.map(({ file }) => file))]).toEqual(['skills/nextjs/SKILL.md']);
  });
});
