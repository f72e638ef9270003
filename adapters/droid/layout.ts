import { resolve } from 'node:path';
import { jsonFile, mapValues, textOf } from '../../src/adapter/data.js';
import { CONFORMING, type Layout, metadata, serverMap, stdioShape, typedRemoteShape } from '../../src/adapter/index.js';
import { ALL_METADATA, CUT_SHORT, SERVERS_FILE, shellPlaceholder } from '../../src/adapter/layouts.js';
import { MARKS } from '../claude-code/skills.js';
import { formats, ROOT } from './formats.js';

export const CATALOG = '.factory-plugin/marketplace.json';

/** The servers that start through a launcher, whose path in each one's first argument is still relative. */
const LAUNCHED = '.plugport/droid/launched.json';
const VARIABLE = /\$\{[A-Za-z_]\w*(?:\}|:-)/;

type Entries = Record<string, { args: string[] }>;

export const layout = {
  id: 'droid',
  portable: false,
  traits: {
    transports: CONFORMING.transports,
    needsAbsolutePaths: true,
    setsVariables: false,
    cwd: 'ignored',
    project: true,
    rewrites: { env: VARIABLE, headers: VARIABLE },
    escape: { headers: (text) => text.replaceAll('${', () => '${PLUGPORT_UNSET:-$}{') },
    oauth: (oauth) => ({ oauth: { ...oauth } }),
    illegalInServerName: /[^\w-]+|--+/g,
    longestServerName: 32,
    toolNames: { prefix: (_, server) => `${server}___`, longest: 64, beyond: CUT_SHORT },
    disabledFields: { disabled: true },
    inputs: { environment: 'inherited', placeholder: shellPlaceholder, unfilledIn: ['args', 'url'] },
    // Its mark for the user alone only hides a skill. The model still gets one that it asks for by name.
    skills: { modelOnly: MARKS.modelOnly, strictFields: true, nested: 'outside-skills', root: ROOT },
    parts: { dialects: [], kinds: ['command', 'agent', 'hook'], formats },
    keepsSymlinks: false,
    actsOn: /^(?:\.(?:factory|claude)-plugin\/plugin\.json|hooks\/hooks\.json|(?:droids|commands|output-styles)\/.*)$/,
  },
  write(draft) {
    const [launched, mcpServers] = [true, false].map((isLaunched) =>
      serverMap(
        draft.servers.filter((server) => isLaunched === (server.transport === 'stdio' && server.launched === true)),
        { stdio: (server) => ({ type: 'stdio', ...stdioShape(server) }), remote: typedRemoteShape },
      ),
    );
    if (launched) draft.putJson(LAUNCHED, launched);
    if (mcpServers) draft.putJson(SERVERS_FILE, { mcpServers });
    draft.putJson('.factory-plugin/plugin.json', { ...metadata(draft, ALL_METADATA), ...draft.fields });
  },
  atFolder(files, folder) {
    if (!files.has(LAUNCHED)) return new Map();
    const [launched, { mcpServers }] = [LAUNCHED, SERVERS_FILE].map((path) =>
      JSON.parse(textOf(files.get(path)) ?? '{}'),
    );
    const placed = mapValues(launched as Entries, ({ args: [script = '', ...rest], ...entry }) => ({
      ...entry,
      args: [resolve(folder, script), ...rest],
    }));
    return new Map([[SERVERS_FILE, jsonFile({ mcpServers: { ...mcpServers, ...placed } })]]);
  },
} satisfies Layout;
