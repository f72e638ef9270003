import { expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { escapesFrom } from '../../src/confine/audit.js';
import { emit } from '../../src/emit/emit.js';
import { asInstalled } from '../../src/emit/installed.js';
import { withPlugins } from '../../src/read/load.js';
import { copyCorpus } from '../support/corpus.js';
import { describeShared } from '../support/shared.js';

const FOLDER = '/state/the plugin';
const startsPrograms = ({ servers, parts }) =>
  servers.some(({ transport }) => transport === 'stdio') || parts.some(({ kind }) => kind === 'hook' || kind === 'lsp');

// Bundles are only made and read, so nothing of a plugin starts.
describeShared('confining the corpus', () => {
  test('every plugin with programs can be confined in each client, and none passes for confined when it is not', async () => {
    const [refused, missed] = [[], []];
    let tried = 0;
    for (const { id, folder } of copyCorpus()) {
      await withPlugins(ADAPTERS, { source: folder }, ({ plugins: [{ plugin }] }) => {
        if (!plugin || !startsPrograms(plugin)) return;
        for (const adapter of ADAPTERS.filter(({ installer, aliasOf }) => installer && !aliasOf)) {
          const escapesAt = (confinedAt) => {
            const bundle = asInstalled(emit(plugin, adapter, ADAPTERS, 'auto', confinedAt), adapter, FOLDER);
            return { bundle, escapes: escapesFrom(bundle, FOLDER, plugin, ADAPTERS) };
          };
          const { bundle, escapes } = escapesAt(FOLDER);
          tried++;
          if (escapes.length > 0) refused.push(`${id} in ${adapter.id}: ${escapes[0]}`);
          const hasServer = [...bundle.confined.values()].some(({ kind }) => kind === 'server');
          if (hasServer && adapter.id === 'claude-code' && escapesAt().escapes.length === 0) missed.push(id);
        }
      });
    }
    expect({ refused, missed }).toEqual({ refused: [], missed: [] });
    expect(tried).toBeGreaterThan(500);
  });
});
