import { jsonFile, quote, slug, unusedName } from '../../src/adapter/data.js';
import { type Draft, degraded, type Layout } from '../../src/adapter/index.js';
import { MOST_ZIP_ENTRIES, zipFile } from '../../src/adapter/layouts.js';
import { launchOf, ROOT } from './launch.js';
import { isUsersHome, MANIFEST, manifestWriter } from './manifest.js';
import { ORIGINAL, originalOf } from './original.js';

const PLACEHOLDER = /\$\{/;
const LICENCE = /^(?:licen[cs]e|notice|copying)[^/]*$/i;

export const layout: Layout = {
  id: 'mcpb',
  portable: false,
  traits: {
    transports: { stdio: true, 'streamable-http': false, sse: false },
    root: ROOT,
    setsVariables: false,
    cwd: 'ignored',
    rewrites: { args: PLACEHOLDER, env: PLACEHOLDER },
    inputs: {
      environment: 'withheld',
      asks: (input) => !isUsersHome(input),
      placeholder: (input) => (isUsersHome(input) ? '${HOME}' : `\${user_config.${input.name}}`),
      needsArgumentValues: true,
    },
    serversOnly: true,
    skills: {},
    keepsSymlinks: false,
    requiresVersion: true,
  },
  write,
};

/** One archive for each server takes the place of all the files. */
function write(draft: Draft): void {
  const { label, servers } = draft;
  const files = new Map(draft.files);
  draft.files.clear();
  if (servers.length === 0) {
    const hint = 'Leave this target out. A user adds a remote server under Settings > Connectors.';
    draft.warnOfLimit({ message: `The plugin has no local server, so there is no .mcpb for ${label}.`, hint });
    return;
  }
  if (files.has(MANIFEST)) {
    const reason = `${label}'s own manifest takes its place, which matters if a server reads it.`;
    draft.record('file', MANIFEST, [degraded(reason, { file: MANIFEST })]);
  }

  const manifestOf = manifestWriter(draft, files);
  const pluginName = slug(draft.name, 'plugin');
  for (const server of servers) {
    // The name is the extension's identity, so it must not depend on how many servers there are.
    const serverName = slug(server.name, 'server');
    const name = unusedName(serverName === pluginName ? pluginName : `${pluginName}-${serverName}`, (each) =>
      draft.files.has(`${each}.mcpb`),
    );
    const launch = launchOf(draft, server);
    const manifest = manifestOf(name, server, launch);
    const written = JSON.stringify(manifest);
    const isNeeded = (path: string) => launch.usesFiles || LICENCE.test(path) || written.includes(`${path}"`);
    const contents = new Map([...files].filter(([path]) => isNeeded(path))).set(MANIFEST, jsonFile(manifest));
    if (server.transport === 'stdio') contents.set(ORIGINAL, jsonFile(originalOf(draft, server, launch)));
    if (contents.size <= MOST_ZIP_ENTRIES) draft.files.set(`${name}.mcpb`, zipFile(contents));
    else refuseTooMany(draft, server.name, contents.size);
  }
}

function refuseTooMany(draft: Draft, server: string, count: number): void {
  const reason = `An .mcpb holds at most ${MOST_ZIP_ENTRIES} files, and this one would have ${count}.`;
  draft.record('server', server, [{ outcome: 'dropped', reason }]);
  const hint = 'Ship less, with "files", "exclude" or "bundle" in the plugport settings.';
  draft.warnOfLimit({ message: `Server ${quote(server)} gets no bundle. ${reason}`, hint });
}
