import type { Dialect } from '../../src/model/dialect.js';
import { NAMESPACE as OVERLAYS } from '../../src/model/settings.js';
import { partsByRules } from '../../src/read/find-parts.js';
import { dialectFormats } from './formats.js';
import { MANIFEST, NAMESPACE } from './layouts.js';

export const dialect: Dialect = {
  manifests: [MANIFEST],
  namespace: {
    name: NAMESPACE,
    pathOf({ kind, path, file }) {
      if (kind === 'command') return undefined;
      return file.startsWith(`${OVERLAYS}/`) ? `${NAMESPACE}/${path}` : file;
    },
  },
  formats: dialectFormats,
  parts: partsByRules([
    { kind: 'command', defaults: ['commands'], field: 'commands', ending: /\.md$/, nested: true },
    { kind: 'hook', defaults: ['hooks/hooks.json'], field: 'hooks', ending: /\.json$/ },
    { kind: 'app', defaults: ['.app.json'], field: 'apps', ending: /\.json$/ },
  ]),
};
