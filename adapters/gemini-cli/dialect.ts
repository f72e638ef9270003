import { type Dialect, partsByRules } from '../../src/adapter/dialects.js';
import { formats } from './formats.js';
import { MANIFEST } from './layout.js';
import { shapes } from './shapes.js';

export const dialect: Dialect = {
  manifests: [MANIFEST],
  formats,
  shapes,
  parts: partsByRules([
    { kind: 'command', defaults: ['commands'], ending: /\.toml$/, nested: true },
    { kind: 'agent', defaults: ['agents'], ending: /\.md$/ },
    { kind: 'hook', defaults: ['hooks/hooks.json'], ending: /\.json$/ },
    { kind: 'rule', defaults: ['GEMINI.md'], field: 'contextFileName', ending: /\.md$/ },
    { kind: 'asset', defaults: ['policies'], ending: /\.toml$/ },
  ]),
};
