import { join } from 'node:path';
import { asString, own, trailingDocument } from '../../src/adapter/data.js';
import type { Installer, Site } from '../../src/adapter/index.js';
import { entryTaken, folderFrom, objectsIn, settingsAt, sparing, switchSetTo } from '../../src/adapter/installing.js';
import {
  catalogClaims,
  catalogId,
  catalogSighting,
  folderInCatalog,
  marketplaceFolder,
  splitId,
} from './catalog-settings.js';
import { program } from './program.js';

interface PluginListItem {
  id: string;
  enabled: boolean;
  installPath: string;
  readFromFolder?: string;
  mcpServers?: object;
  errors?: string[];
}

const home = ({ machine }: Site) => folderFrom(machine, 'CLAUDE_CONFIG_DIR', '.claude');
const registry = (site: Site, name: string) => join(home(site), 'plugins', `${name}.json`);
const userSettings = (site: Site) => join(home(site), 'settings.json');
// Not the project's shared settings: the marketplace is a path on this machine.
const settings = (site: Site) =>
  site.project ? join(site.project, '.claude', 'settings.local.json') : userSettings(site);
const scope = ({ project }: Site) => ['--scope', project ? 'local' : 'user'];
const installed = (site: Site) => settingsAt(registry(site, 'installed_plugins'), 'plugins');
const knownMarketplace = (site: Site, catalog: string) =>
  marketplaceFolder(settingsAt(registry(site, 'known_marketplaces')), catalog);
const isRegistered = (site: Site) => objectsIn(own(installed(site), catalogId(site))).length > 0;

export const installer: Installer = {
  commands: [program.command],
  variables: ['CLAUDE_CONFIG_DIR'],
  env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  hasProjectScope: true,
  needsCatalog: true,

  survey(site) {
    const switches = {
      ...settingsAt(userSettings(site), 'enabledPlugins'),
      ...settingsAt(settings(site), 'enabledPlugins'),
    };
    return Object.entries(installed(site)).flatMap(([id, scopes]) => {
      const record = objectsIn(scopes).find(
        ({ projectPath }) => projectPath === undefined || projectPath === site.project,
      );
      if (!record) return [];
      const { name, catalog } = splitId(id);
      const marketplace = knownMarketplace(site, catalog);
      // A plugin of a local marketplace loads from there, and not from its copy.
      const folder =
        folderInCatalog(marketplace, ['.claude-plugin/marketplace.json'], name) ?? asString(record.installPath);
      return [catalogSighting(site, id, marketplace, { folder, enabled: own(switches, id) !== false })];
    });
  },

  // Marketplaces have one list for all scopes, so the settings of this scope need not show a namesake.
  assertFree(site) {
    const path = registry(site, 'known_marketplaces');
    if (own(settingsAt(path), site.catalog) && knownMarketplace(site, site.catalog) !== site.marketplace)
      throw entryTaken({ path, at: [], key: site.catalog });
  },

  hooksOff(site) {
    const ofProject = site.project ? [join(site.project, '.claude', 'settings.json'), settings(site)] : [];
    return switchSetTo(true, ['disableAllHooks'], [userSettings(site), ...ofProject]);
  },

  claims: (site) => catalogClaims(site, settings(site)),
  touches: (site) => [join(home(site), 'plugins')],

  async add(site, { enabled }) {
    if (!knownMarketplace(site, site.catalog))
      await site.run(['plugin', 'marketplace', 'add', site.marketplace, ...scope(site)]);
    if (isRegistered(site)) return void (await site.run(['plugin', 'update', catalogId(site), ...scope(site)]));
    await site.run(['plugin', 'install', catalogId(site), ...scope(site)]);
    if (!enabled) await site.run(['plugin', 'disable', catalogId(site), ...scope(site)]);
  },

  async remove(site) {
    if (knownMarketplace(site, site.catalog) !== site.marketplace) return;
    // Removing the marketplace first would delete the data.
    if (isRegistered(site)) await site.run(['plugin', 'uninstall', catalogId(site), '--keep-data', ...scope(site)]);
    // This takes the marketplace and its plugin out of the settings of the other scopes too.
    const otherScopes = site.project ? [userSettings(site), join(site.project, '.claude', 'settings.json')] : [];
    const entries = otherScopes.flatMap((file) => catalogClaims(site, file));
    await sparing(entries, () => site.run(['plugin', 'marketplace', 'remove', site.catalog]));
  },

  async list(site) {
    const listed = trailingDocument<PluginListItem[]>((await site.run(['plugin', 'list', '--json'])).stdout);
    const plugin = listed.find(({ id }) => id === catalogId(site));
    if (!plugin) return undefined;
    const { enabled, readFromFolder, installPath, mcpServers = {}, errors } = plugin;
    return { enabled, folder: readFromFolder ?? installPath, servers: Object.keys(mcpServers), errors };
  },

  dataFolder: (site) => join(home(site), 'plugins', 'data', catalogId(site).replace(/[^\w-]/g, '-')),

  clashes: { skill: 'keeps-both', server: 'keeps-both' },
};
