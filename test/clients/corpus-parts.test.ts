import { cp } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { outputJson } from 'fs-extra/esm';
import { expect, test } from 'vitest';
import { build } from '../../src/index.js';
import { listedFor } from '../../src/trial/probe/listing.js';
import { copyCorpus, stripServersAndHooks } from '../support/corpus.js';
import { newFolder, pathsIn } from '../support/folders.js';
import { affordable, describeClient, inSandbox, probeOf } from './harness.js';

const carried = ({ ledger }, kind) =>
  ledger
    .filter((entry) => entry.kind === kind && entry.outcome !== 'dropped')
    .map(({ name, as }) => as?.name ?? name)
    .sort();

// Their install commands take seconds for each plugin, and parts.test.ts covers them.
const CLIENTS = {
  'gemini-cli': {
    kinds: ['agent'],
    async add(sandbox, bundles) {
      for (const { name, folder } of bundles)
        await cp(folder, join(sandbox.home, '.gemini/extensions', name), { recursive: true });
    },
  },
  opencode: {
    kinds: ['agent', 'command'],
    add: (sandbox, bundles) =>
      outputJson(join(sandbox.home, '.config/opencode/opencode.json'), { plugin: bundles.map(({ folder }) => folder) }),
  },
};

/** The bundles, in as few rounds as a client can take: two plugins of one name cannot share one. */
async function buildCorpus(id, kinds) {
  const plugins = copyCorpus();
  for (const { folder } of plugins) stripServersAndHooks(folder);
  const rounds = [];
  for (const plugin of plugins) {
    const report = await build({ source: plugin.folder, targets: [id], out: join(newFolder(), 'out') });
    const [{ name, targets }] = report.plugins;
    const bundle = { id: plugin.id, name, servers: [], folder: resolve(targets[id].path), ledger: targets[id].ledger };
    expect([...carried(bundle, 'server'), ...carried(bundle, 'hook')], plugin.id).toEqual([]);
    const holdsParts = pathsIn(bundle.folder).some((path) => /(?:^|\/)(?:agents|commands)\//.test(path));
    if (!holdsParts && kinds.every((kind) => carried(bundle, kind).length === 0)) continue;
    const round = rounds.find((each) => each.every((other) => other.name !== name));
    if (round) round.push(bundle);
    else rounds.push([bundle]);
  }
  return rounds;
}

for (const id of ['gemini-cli', ...affordable(['opencode'])]) {
  const { kinds, add } = CLIENTS[id];
  const declareTests = () =>
    test(`lists exactly the ${kinds.join('s and ')}s that the ledger carries, for every corpus plugin`, async () => {
      const probe = await probeOf(id);
      const compared = [];
      for (const bundles of await buildCorpus(id, kinds)) {
        const observation = await inSandbox(async (sandbox) => {
          await probe.add(sandbox, []);
          await add(sandbox, bundles);
          return probe.observe(sandbox, bundles);
        });
        for (const bundle of bundles) {
          for (const kind of kinds) {
            const listed = listedFor(bundle.name, observation[`${kind}s`]).map(({ name }) => name);
            expect.soft(listed.sort(), `${kind}s of ${bundle.id}`).toEqual(carried(bundle, kind));
            compared.push(...listed);
          }
        }
      }
      expect(compared.length).toBeGreaterThan(70 * kinds.length);
    });
  describeClient(id, declareTests, { needsShared: true });
}
