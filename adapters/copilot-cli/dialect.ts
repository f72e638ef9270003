import { posix } from 'node:path';
import { type Dialect, partsByRules } from '../../src/adapter/dialects.js';
import { formats, NAMESPACE } from './formats.js';

export const dialect: Dialect = {
  manifests: ['.plugin/plugin.json', 'plugin.json', '.github/plugin/plugin.json'],
  namespace: {
    name: NAMESPACE,
    pathOf({ kind, path }) {
      if (path === undefined) return undefined;
      if (kind === 'hook') return `${NAMESPACE}/hooks/hooks.json`;
      return kind === 'lsp' ? `${NAMESPACE}/lsp.json` : `${NAMESPACE}/${kind}s/${posix.basename(path)}`;
    },
  },
  formats,
  parts: partsByRules([
    { kind: 'command', defaults: ['commands'], field: 'commands', ending: /\.md$/ },
    { kind: 'agent', defaults: ['agents'], field: 'agents', ending: /(?:\.agent)?\.md$/ },
    { kind: 'hook', defaults: ['hooks.json', 'hooks/hooks.json'], firstOnly: true, field: 'hooks', ending: /\.json$/ },
    { kind: 'rule', defaults: ['rules'], field: 'rules', ending: /\.mdc$|(?:\.instructions)?\.md$/ },
    {
      kind: 'lsp',
      defaults: ['lsp.json', '.lsp.json', '.github/lsp.json'],
      firstOnly: true,
      field: 'lspServers',
      adds: true,
      ending: /\.json$/,
    },
  ]),
};
