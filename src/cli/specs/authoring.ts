import type { CommandSpec } from '../command.js';
import { BUNDLE_FLAGS, SOURCE_FLAGS, STRICT_FLAG, TARGET_FLAG } from '../flags.js';

export const AUTHORING: readonly CommandSpec[] = [
  {
    usage: 'init [dir]',
    summary: 'Start a plugin with one skill and one server',
    flags: {
      '--name <name>': "The plugin's name; by default the folder's",
      '--ci': 'Also write a GitHub workflow that tests and releases, and a .gitattributes',
    },
    examples: ['plugport init my-plugin', 'plugport init --ci'],
    load: () => import('../commands/init.js'),
  },
  {
    usage: 'check [source]',
    summary: 'Find what breaks the standard, and what is valid and will not work',
    flags: { ...TARGET_FLAG, ...STRICT_FLAG, '--format <format>': 'text, json, sarif or github', ...SOURCE_FLAGS },
    examples: ['plugport check', 'plugport check my-plugin --target codex,claude-code --strict'],
    load: () => import('../commands/check.js'),
  },
  {
    usage: 'build [source]',
    summary: 'Write a bundle for each client, in one marketplace folder',
    flags: {
      ...BUNDLE_FLAGS,
      '--out <dir>': 'The output folder; by default plugport-out',
      '--in-place': "Write each client's files beside the portable ones instead",
      '--catalog <name>': 'The name of the catalogs',
      '--check': 'Write nothing, and fail when the output is stale',
      ...STRICT_FLAG,
      ...SOURCE_FLAGS,
    },
    examples: [
      'plugport build',
      'plugport build plugins --target claude-code,codex --out marketplace',
      'plugport build --in-place --check',
    ],
    load: () => import('../commands/build.js'),
  },
  {
    usage: 'convert <source>',
    summary: "Turn a plugin in clients' own formats into a portable package",
    flags: {
      '--out <dir>': 'A new or empty folder for the result',
      '--in-place': 'Add the portable files beside the legacy ones instead',
      '--from <format>': 'Read only this format, such as claude-code, open-plugin or skills',
      '--dry-run': 'Write nothing, and show the whole ledger',
      ...STRICT_FLAG,
      ...SOURCE_FLAGS,
    },
    examples: ['plugport convert my-claude-plugin --out my-plugin', 'plugport convert . --in-place --dry-run'],
    load: () => import('../commands/convert.js'),
  },
  {
    usage: 'targets',
    summary: "List the targets, and how each one's loader behaves",
    flags: {},
    examples: ['plugport targets --json'],
    load: () => import('../commands/targets.js'),
  },
];
