import type { Adapter } from '../../src/adapter/index.js';
import { gitEntry, ownedCatalog } from '../../src/adapter/layouts.js';
import { dialect } from './dialect.js';
import { DATA, layout, ROOT } from './layout.js';
import { names } from './names.js';
import { ownKeys } from './own-keys.js';
import { program } from './program.js';

const CATALOG = '.claude-plugin/marketplace.json';

export const claudeCode: Adapter = {
  id: 'claude-code',
  label: 'Claude Code',
  evidence: { ran: program.version },
  names,
  layouts: [layout],
  ownKeys,
  placeholders: { root: [ROOT], data: [DATA], project: ['${CLAUDE_PROJECT_DIR}'] },
  installsPackagesFrom: ['package-lock.json', 'npm-shrinkwrap.json', 'bun.lock'],
  dialect,
  legacy: () => import('./legacy.js'),
  project: () => import('./project.js'),
  catalog: {
    path: CATALOG,
    readFrom: [CATALOG],
    reservedNames: /^(?:agent-skills|claude-(?:code|plugins)-.*|anthropic-.*|knowledge-work-plugins)$/,
    write: ownedCatalog,
    remoteEntry: gitEntry,
  },
  review({ manifest, settings }) {
    const name = settings.overrides?.['claude-code']?.name ?? manifest.name;
    if (!/^(?:claude|anthropics?|cc-plugin)(?:-|$)/.test(name)) return [];
    const message = 'Claude Code reserves names like this one: `claude plugin validate` fails on it.';
    return [
      {
        message,
        hint: 'Rename the plugin, or set overrides.claude-code.name.',
        place: { file: 'plugin.json', at: ['name'] },
      },
    ];
  },
  installHint: ({ out, name, catalog }) =>
    `claude plugin marketplace add ${out} && claude plugin install ${name}@${catalog}`,
  program,
  probe: () => import('./probe.js'),
  installer: () => import('./installer.js'),
};
