import { portableLayout, writePortable } from '../../src/emit/portable-layout.js';
import type { Adapter } from '../../src/model/adapter.js';
import { dialect } from './dialect.js';

const portable = portableLayout(
  {
    inputs: {
      environment: 'withheld',
      manual: 'The user must define the server in ~/.kiro/settings/mcp.json, with the value.',
    },
    skills: { asciiNames: true },
    parts: { dialects: ['kiro'], kinds: ['rule'] },
  },
  // Kiro reads this one field at the top level, although the standard has none.
  (draft) => writePortable(draft, { displayName: draft.fields.displayName }, ['displayName']),
);

export const kiro: Adapter = {
  id: 'kiro',
  label: 'Kiro',
  evidence: { read: 'documentation and public reports, December 2026' },
  layouts: [portable],
  dialect,
  review({ manifest }) {
    if (manifest.keywords?.length) return [];
    const message = 'Kiro activates a plugin when the conversation matches its keywords, and this one has none.';
    return [{ message, hint: 'Add "keywords" to plugin.json.', place: { file: 'plugin.json', at: ['keywords'] } }];
  },
  installHint: ({ path }) => `kiro-cli powers install ${path}`,
};
