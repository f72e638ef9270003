import { type Dialect, partsByRules } from '../../src/adapter/dialects.js';
import { dialectFormats } from './formats.js';
import { MANIFEST } from './layouts.js';
import { shapes } from './shapes.js';

const MARKDOWN = /\.(?:mdc?|markdown)$/;

export const dialect: Dialect = {
  manifests: [MANIFEST],
  formats: dialectFormats,
  shapes,
  parts: partsByRules([
    { kind: 'command', defaults: ['commands'], field: 'commands', ending: /\.(?:mdc?|markdown|txt)$/, nested: true },
    { kind: 'agent', defaults: ['agents'], field: 'agents', ending: MARKDOWN, nested: true },
    { kind: 'hook', defaults: ['hooks/hooks.json'], field: 'hooks', ending: /^hooks\.json$/ },
    { kind: 'rule', defaults: ['rules'], field: 'rules', ending: MARKDOWN, nested: true },
  ]),
};
