import {
  anything,
  type Dialect,
  listOf,
  object,
  partsByRules,
  paths,
  text,
  words,
} from '../../src/adapter/dialects.js';
import { NAMESPACE as OVERLAYS } from '../../src/adapter/layouts.js';
import { dialectFormats } from './formats.js';
import { MANIFEST, NAMESPACE } from './layouts.js';

const LABELS = 'displayName shortDescription longDescription developerName category brandColor composerIcon logo';

export const dialect: Dialect = {
  manifests: [MANIFEST],
  namespace: {
    name: NAMESPACE,
    pathOf({ kind, path, file }) {
      if (kind === 'command' || kind === 'agent') return undefined;
      return file.startsWith(`${OVERLAYS}/`) ? `${NAMESPACE}/${path}` : file;
    },
  },
  formats: dialectFormats,
  shapes: {
    manifest: {
      version: text,
      description: text,
      keywords: words,
      commands: paths({ dotted: true }),
      hooks: paths({ dotted: true, filesOnly: true, inline: anything }),
      apps: paths({ dotted: true }),
      interface: object({
        ...Object.fromEntries(LABELS.split(' ').map((key) => [key, text])),
        capabilities: listOf(text),
        screenshots: listOf(text),
      }),
    },
  },
  parts: partsByRules([
    { kind: 'command', defaults: ['commands'], field: 'commands', ending: /\.md$/, nested: true },
    { kind: 'agent', defaults: ['agents'], ending: /\.toml$/, nested: true },
    { kind: 'hook', defaults: ['hooks/hooks.json'], field: 'hooks', ending: /\.json$/ },
    { kind: 'app', defaults: ['.app.json'], field: 'apps', ending: /\.json$/ },
  ]),
};
