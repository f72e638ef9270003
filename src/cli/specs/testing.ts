import type { CommandSpec } from '../command.js';
import { BUNDLE_FLAGS, SOURCE_FLAGS } from '../flags.js';

export const TESTING: readonly CommandSpec[] = [
  {
    usage: 'test [...source]',
    summary: 'Run the plugin in the real clients, and report what each one loaded',
    flags: {
      ...BUNDLE_FLAGS,
      '--target <ids>': 'Targets, comma-separated or repeated, each as id or id@version, or "all"',
      '--out <dir>': 'Write matrix.json, matrix.md, matrix.html and badge.svg',
      '--readme <file>': 'Refresh the marked matrix block in this file',
      '--require <ids>': 'Also fail when one of these targets is untested, or never ran a server',
      '--env <names>': 'Pass these variables on from your environment, for inputs',
      '--network': 'Allow the network, for remote servers and those that download themselves',
      '--timeout <seconds>': 'How long a server may take to list its tools; by default 20',
      '--jobs <count>': 'How many clients run at once; by default one more than the cores',
      '--merge': 'Run nothing, and join the matrix.json files given in place of a source',
      '--conformance': "Test the clients against the standard, with plugport's own plugin",
      ...SOURCE_FLAGS,
    },
    examples: [
      'plugport test --out matrix --readme README.md',
      'plugport test my-plugin --target codex,claude-code@2.1.358 --env API_KEY --network',
      'plugport test --merge linux/matrix.json macos/matrix.json --out matrix',
      'plugport test --conformance',
    ],
    load: () => import('../commands/test.js'),
  },
  {
    usage: 'clients [action] [...ids]',
    summary: 'List the clients that test can run, or install them into a cache',
    flags: {},
    examples: ['plugport clients', 'plugport clients install', 'plugport clients install codex claude-code@latest'],
    load: () => import('../commands/clients.js'),
  },
];
