import type { Adapter } from '../../src/adapter/index.js';
import { dialect } from './dialect.js';
import { portable } from './layouts.js';
import { ownKeys } from './own-keys.js';
import { power } from './power.js';

export const kiro: Adapter = {
  id: 'kiro',
  label: 'Kiro',
  evidence: { read: 'documentation and public reports, December 2026' },
  layouts: [portable, power],
  ownKeys,
  dialect,
  legacy: () => import('./legacy.js'),
  review({ manifest }) {
    if (manifest.keywords?.length) return [];
    const message = 'Kiro activates a plugin when the conversation matches its keywords, and this one has none.';
    return [
      {
        message,
        severity: 'info',
        hint: 'Add "keywords" to plugin.json.',
        place: { file: 'plugin.json', at: ['keywords'] },
      },
    ];
  },
  installHint: ({ path }) => `kiro-cli powers install ${path}`,
  installer: () => import('./installer.js'),
};
