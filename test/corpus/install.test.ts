import { expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { digestOf } from '../../src/base/tree/digest.js';
import { emit } from '../../src/emit/emit.js';
import { installedVersion, startSession } from '../../src/install/session.js';
import { withPlugins } from '../../src/read/load.js';
import { newMachine } from '../install/machine.js';
import { copyCorpus } from '../support/corpus.js';
import { pathsIn } from '../support/folders.js';
import { describeShared } from '../support/shared.js';

const bundlesOf = (plugin) =>
  Object.fromEntries(
    ADAPTERS.filter(({ aliasOf }) => !aliasOf).map((adapter) => [
      adapter.id,
      digestOf(emit(plugin, adapter, ADAPTERS).files),
    ]),
  );

// The machine has no program on its PATH, so nothing of a plugin can start.
describeShared('installing the corpus', () => {
  test('the kept copy of every plugin with several manifests gives the bundles that its source gives, and uninstall leaves nothing', async () => {
    let placed = 0;
    for (const { id, folder } of copyCorpus(({ formats }) => formats.length > 1)) {
      await withPlugins(ADAPTERS, { source: folder }, async ({ plugins: [{ name, plugin }] }) => {
        if (!plugin) return;
        const machine = newMachine();
        expect((await machine.install(folder, ['vscode'], { plugin: name })).ok, id).toBe(true);
        const kept = installedVersion(await startSession(ADAPTERS, { env: machine.env }), name).loaded.plugin;
        expect.soft(bundlesOf(kept), id).toEqual(bundlesOf(plugin));
        await machine.uninstall({ name });
        expect.soft(pathsIn(machine.root), id).toEqual([]);
        placed++;
      });
    }
    expect(placed).toBeGreaterThan(20);
  });
});
