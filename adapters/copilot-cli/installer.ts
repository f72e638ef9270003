import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { asString, own, pathWithin, trailingDocument } from '../../src/adapter/data.js';
import type { Installer, Site } from '../../src/adapter/index.js';
import {
  folderFrom,
  peekSettings,
  pluginFolders,
  type RunOptions,
  settingsAt,
  switchSetTo,
  usersServers,
  withScratch,
} from '../../src/adapter/installing.js';
import { MANIFEST_FILE } from '../../src/adapter/layouts.js';
import {
  catalogClaims,
  catalogId,
  catalogSighting,
  folderInCatalog,
  marketplaceFolder,
  splitId,
} from '../claude-code/catalog-settings.js';
import { program } from './program.js';

const CATALOGS = [
  'marketplace.json',
  '.plugin/marketplace.json',
  '.github/plugin/marketplace.json',
  '.claude-plugin/marketplace.json',
];

const home = ({ machine }: Site) => folderFrom(machine, 'COPILOT_HOME', '.copilot');
const PROJECT_SETTINGS = '.github/copilot/settings.local.json';
const userSettings = (site: Site) => join(home(site), 'settings.json');
const settings = (site: Site) => (site.project ? join(site.project, PROJECT_SETTINGS) : userSettings(site));
const merged = (site: Site, key: string) => ({
  ...settingsAt(userSettings(site), key),
  ...settingsAt(settings(site), key),
});

/**
 * Copilot CLI reads a project's settings only once the user trusts the folder, which is not for plugport to decide. So it
 * is asked in a scratch repository that holds just these entries.
 */
function listing<T extends object>(site: Site, kind: string): Promise<T> {
  const listedIn = async (options?: RunOptions) =>
    trailingDocument<T>((await site.run([kind, 'list', '--json'], options)).stdout);
  if (!site.project) return listedIn();
  const entries = catalogClaims(site, '').map(({ at: [map = ''], key = '' }) => [
    map,
    { [key]: merged(site, map)[key] },
  ]);
  return withScratch((cwd) => {
    for (const folder of [dirname(PROJECT_SETTINGS), '.git/objects', '.git/refs'])
      mkdirSync(join(cwd, folder), { recursive: true });
    writeFileSync(join(cwd, '.git/HEAD'), 'ref: refs/heads/main\n');
    writeFileSync(join(cwd, PROJECT_SETTINGS), JSON.stringify(Object.fromEntries(entries)));
    return listedIn({ cwd, env: { COPILOT_ALLOW_ALL: 'true' } });
  });
}

/** The plugins of which Copilot CLI has made a copy, each by its id. Those of a local marketplace stay where they are. */
export function copiedPlugins(copilotHome: string): { id: string; name: string; folder: string }[] {
  return pluginFolders(join(copilotHome, 'installed-plugins')).flatMap((catalog) =>
    pluginFolders(catalog.folder).map(({ name: folderName, folder }) => {
      const name = asString(peekSettings(join(folder, MANIFEST_FILE)).name) ?? folderName;
      return { id: `${name}@${catalog.name}`, name, folder };
    }),
  );
}

export const installer: Installer = {
  commands: [program.command],
  variables: ['COPILOT_HOME'],
  env: { COPILOT_AUTO_UPDATE: 'false' },
  needsCatalog: true,
  hasProjectScope: true,
  projectLimit: (project) =>
    existsSync(join(project, '.git')) ? undefined : 'takes only the top folder of a git repository as a project',

  survey(site) {
    const [switches, marketplaces] = [merged(site, 'enabledPlugins'), merged(site, 'extraKnownMarketplaces')];
    const copies = new Map(copiedPlugins(home(site)).map(({ id, folder }) => [id, folder]));
    return [...new Set([...Object.keys(switches), ...copies.keys()])].flatMap((id) => {
      const { name, catalog } = splitId(id);
      const marketplace = marketplaceFolder(marketplaces, catalog);
      const folder = copies.get(id) ?? folderInCatalog(marketplace, CATALOGS, name);
      // A switch outlives its marketplace.
      return (folder ?? marketplace)
        ? [catalogSighting(site, id, marketplace, { folder, enabled: own(switches, id) !== false })]
        : [];
    });
  },

  usersOwn: (site) => [usersServers(join(home(site), 'mcp-config.json'), ['mcpServers'], 'plugin')],
  hooksOff: (site) => switchSetTo(true, ['disableAllHooks'], [userSettings(site), settings(site)]),
  claims: (site) => catalogClaims(site, settings(site)),

  // There is no `remove`: for a local marketplace, Copilot's own command only turns the switch off.
  async add(site, { enabled }) {
    if (enabled && !site.project) await site.run(['plugin', 'install', catalogId(site)]);
  },

  async list(site) {
    const plugins = await listing<{ name: string; marketplace: string; enabled: boolean }[]>(site, 'plugin');
    const plugin = plugins.find(({ name, marketplace }) => name === site.name && marketplace === site.catalog);
    if (!plugin?.enabled) return plugin && { enabled: false };
    // A plugin that Copilot rejects is listed as enabled all the same, so only its parts are evidence.
    const skills = await listing<{ path: string }[]>(site, 'skill');
    const { mcpServers = {} } = await listing<{ mcpServers?: object }>(site, 'mcp');
    const ours = skills.filter(({ path }) => path && pathWithin(site.folder, path) !== undefined);
    return { enabled: true, skills: ours.map(({ path }) => basename(path)), servers: Object.keys(mcpServers) };
  },

  dataFolder: (site) => join(home(site), 'plugin-data', site.catalog, site.name),
  clashes: { skill: 'keeps-both', server: (ours, theirs) => ours.place > theirs.place },
  notes: ({ project }) => (project ? ['Copilot CLI loads it once you have trusted this folder in Copilot CLI.'] : []),
};
