import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listedFor } from '../../../src/trial/probe/listing.js';
import { folderWith, Link } from '../../support/folders.js';
import { portableFiles, skillText } from '../../support/plugins.js';
import { affordable, clientIds } from '../harness.js';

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

function declare(session) {
  session.guests.push({
    write(folder) {
      folderWith(portableFiles({ name: 'awkward', files: AWKWARD }), join(folder, 'awkward'));
      return ['awkward'];
    },
  });

  test('lists skills with a byte order mark, CRLF, loose fields or a linked folder from their bundle', () => {
    const expected = ['hinted', 'linked', 'loose', 'marked', 'windows'];
    // A skill whose owner the client does not name may be another topic's.
    const listed = listedFor('awkward', session.observation.skills).filter(
      ({ name, plugin }) => plugin || expected.includes(name),
    );
    expect(listed.map(({ name }) => name).sort()).toEqual(expected);
  });
}

export const skillFiles = { clients: affordable(clientIds.filter((id) => id !== 'vscode')), declare };
