import { type Dialect, partsByRules } from '../../src/adapter/dialects.js';
import { shapes } from '../gemini-cli/shapes.js';
import { formats } from './formats.js';
import { MANIFEST } from './layouts.js';

export const dialect: Dialect = {
  manifests: [MANIFEST],
  formats,
  shapes,
  parts: partsByRules([
    { kind: 'command', defaults: ['commands'], ending: /\.(?:md|toml)$/, nested: true },
    { kind: 'agent', defaults: ['agents'], ending: /\.md$/ },
    { kind: 'hook', defaults: ['hooks/hooks.json'], field: 'hooks', ending: /\.json$/ },
    { kind: 'rule', defaults: ['QWEN.md'], field: 'contextFileName', ending: /\.md$/ },
    { kind: 'lsp', defaults: [], field: 'lspServers', ending: /\.json$/ },
  ]),
};
