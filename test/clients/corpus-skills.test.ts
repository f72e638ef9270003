import { cp, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { readJson } from 'fs-extra/esm';
import { expect, test } from 'vitest';
import { listedFor } from '../../src/trial/probe/listing.js';
import { copyCorpus, stripServersAndHooks } from '../support/corpus.js';
import { newFolder } from '../support/folders.js';
import { buildFor, describeClient, inSandbox, probeOf } from './harness.js';

/** Gathers the plugins into as few folders as can be built: two plugins of one name cannot share one. */
async function gatherByUniqueName(plugins) {
  const folders = [];
  const timesSeen = new Map();
  for (const plugin of plugins) {
    const { name } = await readJson(join(plugin, 'plugin.json'));
    const round = timesSeen.get(name) ?? 0;
    timesSeen.set(name, round + 1);
    folders[round] ??= newFolder();
    await rename(plugin, join(folders[round], name));
  }
  return folders;
}

const carried = ({ ledger }, kind) =>
  ledger.filter((entry) => entry.kind === kind && entry.outcome !== 'dropped').map(({ name }) => name);

const adders = {
  'claude-code': (probe, sandbox, bundles) => probe.add(sandbox, bundles),
  // Its install command takes seconds for each, and session.test.ts covers it. It loads a copy all the same.
  async 'gemini-cli'(probe, sandbox, bundles) {
    await probe.add(sandbox, []);
    for (const { name, folder } of bundles) {
      await cp(folder, join(sandbox.home, '.gemini', 'extensions', name), { recursive: true });
    }
  },
};

for (const [id, add] of Object.entries(adders)) {
  const declareTests = () =>
    test('lists exactly the skills that the ledger carries, for every portable corpus plugin', async () => {
      const plugins = copyCorpus(({ formats }) => formats.includes('portable')).map(({ folder }) => folder);
      for (const plugin of plugins) stripServersAndHooks(plugin);
      const probe = await probeOf(id);
      const compared = [];

      for (const source of await gatherByUniqueName(plugins)) {
        const bundles = await buildFor(id, source);
        expect(bundles.flatMap((bundle) => [...carried(bundle, 'server'), ...carried(bundle, 'hook')])).toEqual([]);
        const { skills } = await inSandbox(async (sandbox) => {
          await add(probe, sandbox, bundles);
          return probe.observe(sandbox, bundles);
        });
        for (const bundle of bundles) {
          // Claude Code lists a command that only the user may invoke among the skills.
          const isCommand = (name) =>
            carried(bundle, 'command').includes(name) && !carried(bundle, 'skill').includes(name);
          const listed = listedFor(bundle.name, skills)
            .map(({ name }) => name)
            .filter((name) => !isCommand(name));
          expect.soft(listed.sort(), bundle.name).toEqual(carried(bundle, 'skill').sort());
          compared.push(listed);
        }
      }

      expect(compared).toHaveLength(plugins.length);
      expect(compared.flat()).not.toHaveLength(0);
    });
  describeClient(id, declareTests, { needsShared: true });
}
