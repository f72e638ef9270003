import { quote } from '../../src/adapter/data.js';
import { type Adapter, portableLayout } from '../../src/adapter/index.js';
import { ownedCatalog } from '../../src/adapter/layouts.js';
import { BLOCKED_VARIABLES } from './blocked-variables.js';
import { withClaudeLayout } from './claude-layout.js';
import { parts } from './formats.js';
import { LONGEST_PREFIX, names } from './names.js';
import { program } from './program.js';
import { skills } from './skills.js';

// It tidies whatever starts with `/`, and expands Claude Code's placeholder.
const TIDIED = /^\/(?:.*\/)?(?:\/|\.\.?(?:\/|$))|^\/.+\/$|\$\{CLAUDE_PLUGIN_ROOT\}/s;

export const openclaw: Adapter = {
  id: 'openclaw',
  label: 'OpenClaw',
  evidence: { ran: program.version },
  names,
  layouts: withClaudeLayout(
    portableLayout({
      rewrites: { args: new RegExp(`^\\.\\.?(?:/|$)|${TIDIED.source}`, 's'), env: TIDIED },
      blockedEnv: BLOCKED_VARIABLES,
      inputs: {
        environment: 'withheld',
        manual: 'The user must define the server under mcp.servers in openclaw.json, with the value.',
      },
      skills,
      parts,
      keepsSymlinks: false,
      // Each of these outranks the portable manifest.
      actsOn: /^(?:\.(?:codex|cursor|claude)-plugin\/plugin\.json|openclaw\.plugin\.json)$/,
    }),
  ),
  review: ({ servers }) =>
    servers
      .filter(({ name }) => name.length > LONGEST_PREFIX)
      .map(({ name, origin }) => ({
        message: `OpenClaw names the tools of ${quote(name)} after only the first ${LONGEST_PREFIX} characters of it.`,
        hint: "Shorten the server's name.",
        place: { ...origin, onKey: true },
      })),
  catalog: {
    path: 'openclaw/marketplace.json',
    readFrom: [],
    write: (catalog) => ownedCatalog(catalog, 'openclaw/'),
    // It would ignore a pinned commit.
    remoteEntry: ({ git: { sha, ...git }, ...plugin }) =>
      sha ? undefined : { ...plugin, source: { source: 'git', ...git } },
  },
  borrowsCatalog: { from: 'claude-code', effect: 'with another data folder' },
  installHint: ({ name, targetFolder }) => `openclaw plugins install ${name} --marketplace ${targetFolder}`,
  program,
  probe: () => import('./probe.js'),
  release: () => import('./release.js'),
  installer: () => import('./installer.js'),
};
