// The flags that several commands take. One that is a function is explained by each command in its own words.

import { choice, list, text, toggle } from './flag.js';

export const catalog = (help: string) => text('--catalog <name>', help);
export const dryRun = (help: string) => toggle('--dry-run', help);
export const inPlace = (help: string) => toggle('--in-place', help);
export const matrix = (help: string) => text('--matrix <file>', help);
export const out = (help: string) => text('--out <dir>', help);
export const ref = (help: string) => text('--ref <ref>', help);
export const signers = (help: string) => text('--signers <file>', help);
export const targets = (help = 'Targets, comma-separated or repeated, or "all"') => list('--target <ids>', help);
export const format = <const T extends string>(others: T[], help: string) =>
  choice('--format <format>', ['text', 'json', ...others], help);

export const allowWidening = toggle(
  '--allow-widening',
  'Agree to a new version that can do more, which --yes does not',
);
export const launcher = choice(
  '--launcher <kind>',
  ['auto', 'node'],
  'auto, or node for launchers that also run on Windows',
);
export const policy = text('--policy <file>', 'Enforce this policy; by default PLUGPORT_POLICY');
export const strict = toggle('--strict', 'Also fail on a warning, or on behaviour that is degraded or dropped');

export const GLOBAL_FLAGS = {
  json: toggle('--json', 'Print one JSON document instead of text'),
  yes: toggle('--yes', 'Answer yes to questions'),
};

export const SOURCE_FLAGS = {
  all: toggle('--all', 'Search the source for plugins, whatever its root holds'),
  plugin: text('--plugin <name>', 'Take one plugin from a source that holds several'),
  ref: ref('The branch, tag or commit of a git source'),
  subfolder: text('--subfolder <path>', 'The folder inside the source to read'),
  sha256: text('--sha256 <hex>', 'What an archive must hash to; a URL needs it'),
};

export const INSTALLED_FLAGS = {
  scope: choice('--scope <scope>', ['user', 'project'], 'user, or project for the working folder alone'),
  dryRun: dryRun('Show the plan, and change nothing'),
};
