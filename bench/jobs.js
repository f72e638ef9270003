import { PLUGPORT } from './measure.js';
import { claudePlugins, portablePlugins } from './plugins.js';

/** Each timed command of plugport's, on a new source of the given size. */
export const JOBS = {
  check: (size) => [PLUGPORT, 'check', portablePlugins(size)],
  convert: (size) => [PLUGPORT, 'convert', claudePlugins(size), '--out', 'out'],
  build: (size) => [
    PLUGPORT,
    'build',
    portablePlugins(size),
    '--target',
    'claude-code,copilot-cli,vscode,codex,cursor',
  ],
  pack: (size) => [PLUGPORT, 'pack', portablePlugins(size), '--target', 'portable'],
};
