import { type Adapter, degraded } from '../../src/adapter/index.js';
import { gitEntry, ownFields } from '../../src/adapter/layouts.js';
import { dialect } from './dialect.js';
import { legacy, portable } from './layouts.js';
import { directoryLimits, promptLimits } from './listing.js';
import { names } from './names.js';
import { ownKeys } from './own-keys.js';
import { program } from './program.js';

const CATALOG = '.agents/plugins/marketplace.json';
const POLICY = { installation: 'AVAILABLE', authentication: 'ON_INSTALL' };

export const codex: Adapter = {
  id: 'codex',
  label: 'Codex',
  evidence: { ran: program.version },
  names,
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
        policy: POLICY,
      })),
    }),
    remoteEntry: ({ name, git }) => ({ ...gitEntry({ name, git }), policy: POLICY }),
  },
  review: (plugin) => promptLimits(ownFields(plugin, codex)),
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
  review(plugin) {
    const fields = ownFields(plugin, codex);
    const hook = plugin.parts.find(({ kind }) => kind === 'hook');
    const message = 'ChatGPT runs hooks only in a plugin that is installed by hand in the desktop app.';
    return [
      ...directoryLimits(plugin, fields),
      ...promptLimits(fields),
      ...(hook ? [{ message, hint: 'Tell the users of ChatGPT.', place: { file: hook.file } }] : []),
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
