import type { CommandSpec } from '../command.js';
import { SOURCE_FLAGS } from '../flags.js';

const { '--ref <ref>': _ref, '--sha256 <hex>': _sha256, ...FLAGS_FOR_BOTH_SOURCES } = SOURCE_FLAGS;

export const REVIEWING: readonly CommandSpec[] = [
  {
    usage: 'inspect [source]',
    summary: 'Show what a plugin can do, without running anything',
    flags: {
      '--policy <file>': 'Enforce this policy; by default PLUGPORT_POLICY',
      '--emit-policy': 'Print the least policy that the plugin passes, instead of its plan',
      '--matrix <file>': 'Add the tools that servers listed in this matrix.json',
      '--target <ids>': 'Targets to check against the policy',
      ...SOURCE_FLAGS,
    },
    examples: [
      'plugport inspect acme/notes@v1.2.0',
      'plugport inspect notes --emit-policy > policy.yaml',
      'plugport inspect notes --policy policy.yaml',
    ],
    load: () => import('../commands/inspect.js'),
  },
  {
    usage: 'diff <old> <new>',
    summary: 'Compare two versions, and tell whether the new one can do more',
    flags: {
      '--format <format>': 'text, json, or markdown for a pull request',
      '--fail-on <what>': 'With "widening", exit 1 when a change widens what the plugin can do',
      '--summary': 'Leave out the text diffs',
      ...FLAGS_FOR_BOTH_SOURCES,
    },
    examples: [
      'plugport diff notes-1.0.0.zip notes',
      "plugport diff '.#main' . --format markdown --fail-on widening",
      'plugport diff installed:notes acme/notes',
    ],
    load: () => import('../commands/diff.js'),
  },
];
