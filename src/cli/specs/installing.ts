import type { CommandSpec } from '../command.js';
import { BUNDLE_FLAGS, SOURCE_FLAGS } from '../flags.js';

const DRY_RUN_FLAG = { '--dry-run': 'Show the plan, and change nothing' };
const SCOPE_FLAG = { '--scope <scope>': 'user, or project for the working folder alone' };
const POLICY_FLAG = { '--policy <file>': 'Enforce this policy; by default PLUGPORT_POLICY' };
const WIDENING_FLAG = { '--allow-widening': 'Agree to a new version that can do more, which --yes does not' };

export const INSTALLING: readonly CommandSpec[] = [
  {
    usage: 'install <source>',
    summary: 'Put a plugin into the clients on this machine, and check that each took it',
    flags: {
      ...BUNDLE_FLAGS,
      '--target <ids>': 'Targets, comma-separated or repeated; by default the clients that are found',
      ...SCOPE_FLAG,
      ...DRY_RUN_FLAG,
      '--watch': 'Install the folder again on each change',
      '--vscode-settings <file>': 'Also register it in this settings.json of VS Code',
      '--signers <file>': 'Require a release that one of these keys has signed',
      ...POLICY_FLAG,
      ...WIDENING_FLAG,
      ...SOURCE_FLAGS,
    },
    examples: [
      'plugport install acme/plugins --plugin notes --ref v1.2.0',
      'plugport install ./notes.zip --target claude-code,codex --dry-run',
      'plugport install . --watch --allow-widening',
    ],
    load: () => import('../commands/install.js'),
  },
  {
    usage: 'list',
    summary: 'Show the plugins that plugport has installed',
    flags: {},
    examples: ['plugport list --json'],
    load: () => import('../commands/list.js'),
  },
  {
    usage: 'update [name]',
    summary: 'Bring installed plugins to what their sources hold now',
    flags: {
      '--ref <ref>': 'Move a plugin from git to this branch, tag or commit',
      ...SCOPE_FLAG,
      ...DRY_RUN_FLAG,
      ...POLICY_FLAG,
      ...WIDENING_FLAG,
    },
    examples: ['plugport update', 'plugport update notes --ref v2.0.0 --yes --allow-widening'],
    load: () => import('../commands/update.js'),
  },
  {
    usage: 'rollback <name>',
    summary: 'Return a plugin to the version before its last update',
    flags: { ...SCOPE_FLAG, ...DRY_RUN_FLAG, ...POLICY_FLAG },
    examples: ['plugport rollback notes'],
    load: () => import('../commands/rollback.js'),
  },
  {
    usage: 'uninstall <name>',
    summary: 'Take a plugin out of the clients, and keep its data',
    flags: {
      '--target <ids>': 'Only these targets, comma-separated or repeated',
      '--purge': 'Delete its data too',
      '--force': 'Forget a client that is gone, or that fails',
      ...SCOPE_FLAG,
      ...DRY_RUN_FLAG,
    },
    examples: ['plugport uninstall notes', 'plugport uninstall notes --target cursor --purge'],
    load: () => import('../commands/uninstall.js'),
  },
  {
    usage: 'doctor',
    summary: 'Show the clients, their versions, and what has drifted from the receipts',
    flags: { '--fix': "Put back what has drifted, from plugport's own copies" },
    examples: ['plugport doctor --fix'],
    load: () => import('../commands/doctor.js'),
  },
];
