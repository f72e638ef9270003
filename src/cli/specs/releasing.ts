import type { CommandSpec } from '../command.js';
import { BUNDLE_FLAGS, SOURCE_FLAGS, STRICT_FLAG } from '../flags.js';

export const RELEASING: readonly CommandSpec[] = [
  {
    usage: 'pack [source]',
    summary: 'Write a release: reproducible archives, their sums and a manifest',
    flags: {
      ...BUNDLE_FLAGS,
      '--out <dir>': 'The output folder; by default plugport-release',
      '--tag <tag>': 'Refuse unless this is the version: v1.2.0, or name@1.2.0 to pick one plugin',
      '--matrix <file>': 'Attach the matrix.json of a test of the same content',
      '--sign <key>': 'Sign the sums with this SSH key',
      '--platform <name>': 'Label a release with native binaries, such as linux-x64',
      '--policy <file>': 'Enforce this policy; by default PLUGPORT_POLICY',
      '--catalog <name>': "The name of the marketplace's catalogs",
      '--dry-run': 'Write nothing; list what ships and what is left out',
      '--format <format>': 'text, json, or github for annotations',
      ...STRICT_FLAG,
      ...SOURCE_FLAGS,
    },
    examples: ['plugport pack --dry-run', 'plugport pack --tag v1.2.0 --sign ~/.ssh/id_ed25519'],
    load: () => import('../commands/pack.js'),
  },
  {
    usage: 'verify [release]',
    summary: 'Check a release folder, or one of its archives, against its sums and manifest',
    flags: {
      '--signers <file>': 'Require a signature by a key in this allowed-signers or .pub file',
      '--source <dir>': 'Also make the release again from this source, and compare',
    },
    examples: [
      'plugport verify plugport-release',
      'plugport verify downloads/notes --signers author.pub --source notes',
    ],
    load: () => import('../commands/verify.js'),
  },
];
