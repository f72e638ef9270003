import { portableLayout } from '../../src/adapter/index.js';
import { writePortable } from '../../src/adapter/layouts.js';

import { formats, NAMESPACE } from './formats.js';

export const portable = portableLayout(
  {
    inputs: {
      environment: 'withheld',
      manual: 'The user must define the server in ~/.kiro/settings/mcp.json, with the value.',
    },
    skills: { asciiNames: true },
    parts: { dialects: ['kiro'], kinds: ['rule'], formats, folder: NAMESPACE },
  },
  // Kiro reads this one field at the top level, although the standard has none.
  (draft) => writePortable(draft, { displayName: draft.fields.displayName }, ['displayName']),
);
