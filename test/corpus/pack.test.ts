import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.js';
import { check } from '../../src/commands/check.js';
import { verify } from '../../src/commands/verify.js';
import { secretFinder } from '../../src/pack/secret-rules.js';
import { packed } from '../pack/releases.js';
import { copyCorpus } from '../support/corpus.js';
import { pathsIn, textIn } from '../support/folders.js';
import { codesOf } from '../support/plugins.js';
import { describeShared, shared } from '../support/shared.js';

describeShared('packing the corpus', () => {
  test('every portable plugin that passes `check` is packed, and made again from its source', async () => {
    let released = 0;
    for (const { id, folder } of copyCorpus(({ formats }) => formats.includes('portable'))) {
      const release = await packed(folder, { targets: ['portable', 'claude-code', 'gemini-cli'] });
      expect
        .soft(release.ok, `${id}: ${codesOf(release.plugins[0])}`)
        .toBe((await check(ADAPTERS, { source: folder })).ok);
      if (!release.ok) continue;
      expect
        .soft(await verify(ADAPTERS, { release: release.out, source: folder }), id)
        .toMatchObject({ ok: true, reproduced: true });
      released++;
    }
    expect(released).toBeGreaterThan(0);
  });

  test('the secret rules stay quiet on ordinary files', async () => {
    const corpus = join(shared, 'corpus');
    const find = secretFinder();
    const paths = pathsIn(corpus);
    const flagged = [];
    for (const path of paths) {
      for (const { rule } of await find(textIn(corpus, path), path)) flagged.push(`${path}: ${rule}`);
    }

    expect(new Set(flagged).size).toBeLessThan(paths.length / 1000);
  });
});
