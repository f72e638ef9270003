import { type Dialect, partsByRules } from '../../src/adapter/dialects.js';
import { formats } from './formats.js';
import { MANIFEST } from './layout.js';
import { shapes } from './shapes.js';

export const dialect: Dialect = {
  manifests: [MANIFEST],
  formats,
  shapes,
  parts: partsByRules([
    { kind: 'command', defaults: ['commands'], field: 'commands', ending: /\.md$/, nested: true },
    { kind: 'agent', defaults: ['agents'], field: 'agents', ending: /\.md$/, nested: true },
    { kind: 'hook', defaults: ['hooks/hooks.json'], field: 'hooks', adds: true, ending: /\.json$/ },
    { kind: 'lsp', defaults: ['.lsp.json'], field: 'lspServers', adds: true, ending: /\.json$/ },
    { kind: 'asset', defaults: ['output-styles'], field: 'outputStyles', ending: /\.md$/ },
    { kind: 'asset', defaults: ['settings.json', 'monitors/monitors.json'], ending: /\.json$/ },
  ]),
};
