import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import * as plugport from '../../src/index.js';
import { copyCorpus } from '../support/corpus.js';
import { newFolder } from '../support/folders.js';
import { entryOf } from '../support/plugins.js';
import { describeShared } from '../support/shared.js';

describeShared('the corpus', () => {
  test('every portable plugin builds for every target, with each part in each ledger', async () => {
    const plugins = copyCorpus(({ formats }) => formats.includes('portable'));
    expect(plugins).toHaveLength(38);
    for (const { id, folder } of plugins) {
      const out = newFolder();
      const [plugin] = (await plugport.build({ source: folder, out, targets: ADAPTERS.map((adapter) => adapter.id) }))
        .plugins;
      expect(Object.keys(plugin.targets), id).toHaveLength(ADAPTERS.length);
      for (const target of Object.values(plugin.targets)) {
        const missing = (kind, names) => names.filter((name) => !entryOf(target, kind, name));
        expect([...missing('skill', plugin.skills), ...missing('server', plugin.servers)], target.path).toEqual([]);
      }
      rmSync(out, { recursive: true });
    }
  });
});
