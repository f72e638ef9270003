import type { Adapter, Remark } from '../../src/model/adapter.js';
import { degraded } from '../../src/model/ledger.js';
import { dialect } from './dialect.js';
import { legacy, portable } from './layouts.js';
import { ownKeys } from './own-keys.js';
import { program } from './program.js';

const CATALOG = '.agents/plugins/marketplace.json';

export const codex: Adapter = {
  id: 'codex',
  label: 'Codex',
  evidence: { ran: program.version },
  layouts: [portable, legacy],
  ownKeys,
  dialect,
  legacy: () => import('./legacy.js'),
  catalog: {
    path: CATALOG,
    readFrom: [CATALOG, '.agents/plugins/api_marketplace.json'],
    write: ({ name, entries }) => ({
      name,
      plugins: entries.map((entry) => ({
        name: entry.name,
        source: { source: 'local', path: `./${entry.path}` },
        policy: { installation: 'AVAILABLE', authentication: 'ON_INSTALL' },
      })),
    }),
  },
  installHint: ({ out, name, catalog }) => `codex plugin marketplace add ${out} && codex plugin add ${name}@${catalog}`,
  program,
  probe: () => import('./probe.js'),
  installer: () => import('./installer.js'),
};

export const chatgpt: Adapter = {
  id: 'chatgpt',
  label: 'ChatGPT',
  aliasOf: codex.id,
  evidence: { read: 'documentation, December 2026' },
  layouts: codex.layouts,
  catalog: codex.catalog,
  serverLimit: ({ transport }) =>
    degraded(
      transport === 'stdio'
        ? "A stdio server runs only in the ChatGPT desktop app, and listing one needs OpenAI's approval."
        : 'ChatGPT reaches a remote server only through an app that its author registers and names in .app.json.',
    ),
  review({ manifest }) {
    const remark = (field: string, message: string, hint: string): Remark => ({
      message,
      hint,
      place: { file: 'plugin.json', at: [field] },
    });
    const isSemver = /^\d+\.\d+\.\d+(?:[-+][\w.+-]+)?$/.test(manifest.version ?? '');
    return [
      ...(manifest.name.includes('.')
        ? [
            remark(
              'name',
              "ChatGPT's public directory takes no dots in a name.",
              'Set overrides.codex.name before you submit it.',
            ),
          ]
        : []),
      ...(isSemver
        ? []
        : [
            remark('version', "ChatGPT's public directory needs a semantic version.", 'Set a version such as "1.0.0".'),
          ]),
    ];
  },
  manualSteps: ({ out, path, name, catalog }) => [
    `For the desktop app, run: codex plugin marketplace add ${out} && codex plugin add ${name}@${catalog}`,
    'Restart the app.',
    `The web and mobile apps take only listed plugins: submit ${path} to the ChatGPT plugin directory.`,
  ],
  installHint: ({ path }) =>
    `submit ${path} to the ChatGPT plugin directory; the desktop app installs it through Codex`,
};
