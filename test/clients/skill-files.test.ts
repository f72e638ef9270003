import { expect, test } from 'vitest';
import { turn as codexTurn } from '../../adapters/codex/turn.js';
import { listedFor } from '../../src/probe/listing.js';
import { takeTurn } from '../../src/turn/turn.js';
import { folderWith, Link } from '../support/folders.js';
import { pluginFolder, portableFiles, skillText } from '../support/plugins.js';
import { affordable, buildFor, clientIds, describeClient, inSandbox, probeOf } from './harness.js';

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

/** Valid skills that are reported to vanish in some client. */
const AWKWARD = {
  'skills/marked/SKILL.md': `\ufeff${skillText('marked')}`,
  'skills/windows/SKILL.md': skillText('windows').replaceAll('\n', '\r\n'),
  'skills/hinted/SKILL.md': skillText('hinted', 'argument-hint: [file]\n'),
  'skills/loose/SKILL.md': skillText(
    'loose',
    `metadata: {version: 1.0}\nallowed-tools: [Read]\ncompatibility: ${'x'.repeat(501)}\n`,
  ),
  'shared/linked/SKILL.md': skillText('linked'),
  'skills/linked': new Link('../shared/linked'),
};

for (const id of affordable(clientIds.filter((each) => each !== 'vscode'))) {
  describeClient(id, () => {
    test('lists skills with a byte order mark, CRLF, loose fields or a linked folder from their bundle', async () => {
      const bundles = await buildFor(id, pluginFolder({ name: 'awkward', files: AWKWARD }));
      const probe = await probeOf(id);
      const { skills } = await inSandbox(async (sandbox) => {
        await probe.add(sandbox, bundles);
        return probe.observe(sandbox, bundles);
      });
      const names = listedFor('awkward', skills).map(({ name }) => name);
      expect(names.sort()).toEqual(['hinted', 'linked', 'loose', 'marked', 'windows']);
    });
  });
}
