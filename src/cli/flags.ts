import type { BundleOptions } from '../emit/bundles.js';
import type { SourceOptions } from '../source/open.js';
import type { Arguments } from './command.js';

export const SOURCE_FLAGS = {
  '--all': 'Search the source for plugins, whatever its root holds',
  '--plugin <name>': 'Take one plugin from a source that holds several',
  '--ref <ref>': 'The branch, tag or commit of a git source',
  '--subfolder <path>': 'The folder inside the source to read',
  '--sha256 <hex>': 'What an archive must hash to; a URL needs it',
};

export const TARGET_FLAG = { '--target <ids>': 'Targets, comma-separated or repeated, or "all"' };

export const BUNDLE_FLAGS = {
  ...TARGET_FLAG,
  '--launcher <kind>': 'auto, or node for launchers that also run on Windows',
};

export const STRICT_FLAG = { '--strict': 'Also fail on a warning, or on behaviour that is degraded or dropped' };

export function sourceOptions(args: Arguments, source = args.positionals[0]): SourceOptions {
  return {
    source,
    ref: args.text('ref'),
    subfolder: args.text('subfolder'),
    sha256: args.text('sha256'),
    all: args.has('all'),
    plugin: args.text('plugin'),
  };
}

export function bundleOptions(args: Arguments): BundleOptions {
  return { targets: args.list('target'), launcher: args.choice('launcher', ['auto', 'node']) };
}
