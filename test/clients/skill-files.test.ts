import { expect, test } from 'vitest';
import { turn as codexTurn } from '../../adapters/codex/turn.js';
import { takeTurn } from '../../src/trial/turn/turn.js';
import { folderWith } from '../support/folders.js';
import { portableFiles, skillText } from '../support/plugins.js';
import { describeClient, inSandbox, probeOf } from './harness.js';

const LAST_LINE = 'This is the last line of the skill.';
const longSkill = skillText('long', '', `${'Do one more step.\n'.repeat(600)}${LAST_LINE}\n`);

describeClient('codex', () => {
  const manifests = {
    portable: portableFiles({ name: 'sizes' }),
    own: { '.codex-plugin/plugin.json': { name: 'sizes' } },
  };

  test.each([
    ['portable', false],
    ['own', true],
  ])('in the %s layout, a skill of 11,000 bytes reaches the model whole: %s', async (layout, isWhole) => {
    const folder = folderWith({ ...manifests[layout], 'skills/long/SKILL.md': longSkill });
    const { requests } = await inSandbox(async (sandbox) => {
      await (await probeOf('codex')).add(sandbox, [{ name: 'sizes', folder, servers: [] }]);
      return takeTurn(codexTurn, sandbox, { prompt: 'Use $sizes:long now.' });
    });
    expect(requests[0].text).toContain('Do one more step.');
    expect(requests[0].text.includes(LAST_LINE)).toBe(isWhole);
  });
});
