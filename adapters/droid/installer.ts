import { join } from 'node:path';
import { asObject, asString, asText, own } from '../../src/adapter/data.js';
import type { Installer, Site } from '../../src/adapter/index.js';
import {
  entryTaken,
  folderFrom,
  isPlainJson,
  namesIn,
  peekSettings,
  settingsAt,
  switchSetTo,
  usersServers,
  usersSkills,
} from '../../src/adapter/installing.js';
import { catalogId, catalogSighting, marketplaceFolder, splitId } from '../claude-code/catalog-settings.js';

export const env = { FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false' };

const home = ({ machine }: Site) => join(folderFrom(machine, 'FACTORY_HOME_OVERRIDE'), '.factory');
const settings = (site: Site) => join(home(site), 'settings.json');

/** Droid keeps one file for each plugin, and one for each marketplace. */
function records(site: Site, kind: 'installed_plugins' | 'known_marketplaces') {
  const folder = join(home(site), 'plugins', kind);
  const files = namesIn(folder).map((name) => peekSettings(join(folder, name)));
  return Object.fromEntries(files.map(({ pluginId, name, entry }) => [asText(pluginId ?? name ?? ''), entry]));
}

const knownMarketplace = (site: Site, catalog: string) =>
  marketplaceFolder(records(site, 'known_marketplaces'), catalog);
const isRegistered = (site: Site) => own(records(site, 'installed_plugins'), catalogId(site)) !== undefined;
const plugin = (site: Site, verb: string) => site.run(['plugin', verb, catalogId(site), '--scope', 'user']);

export const installer: Installer = {
  commands: ['droid'],
  variables: ['FACTORY_HOME_OVERRIDE'],
  env,
  needsCatalog: true,

  survey: (site) =>
    Object.entries(records(site, 'installed_plugins')).map(([id, entry]) =>
      catalogSighting(site, id, knownMarketplace(site, splitId(id).catalog), {
        folder: asString(asObject(entry).installPath),
        enabled: own(settingsAt(settings(site), 'enabledPlugins'), id) !== false,
      }),
    ),
  usersOwn: (site) => [
    usersServers(join(home(site), 'mcp.json'), ['mcpServers']),
    ...[home(site), join(site.machine.home, '.agents')].map((each) => usersSkills(join(each, 'skills'))),
  ],
  hooksOff: (site) => switchSetTo(true, ['hooksDisabled'], [settings(site)]),
  assertFree(site) {
    // Droid's own command would fail on a broken file without naming it.
    settingsAt(settings(site));
    if ((knownMarketplace(site, site.catalog) ?? site.marketplace) !== site.marketplace)
      throw entryTaken({ path: settings(site), at: ['extraKnownMarketplaces'], key: site.catalog });
  },
  touches: (site) => [settings(site), join(home(site), 'plugins')],
  notes: (site) =>
    isPlainJson(settings(site)) ? [] : [`Droid's own command drops the comments in ${settings(site)}.`],

  async add(site) {
    if (!knownMarketplace(site, site.catalog)) await site.run(['plugin', 'marketplace', 'add', site.marketplace]);
    await plugin(site, isRegistered(site) ? 'update' : 'install');
  },

  async remove(site) {
    if (knownMarketplace(site, site.catalog) !== site.marketplace) return;
    if (isRegistered(site)) await plugin(site, 'uninstall');
    await site.run(['plugin', 'marketplace', 'remove', site.catalog]);
  },

  async list(site) {
    const lines = (await site.run(['plugin', 'list'])).stdout.split('\n');
    const line = lines.find((each) => each.trim().startsWith(`${catalogId(site)} `));
    const folder = installer.survey(site).find(({ ours }) => ours)?.folder;
    return line === undefined ? undefined : { enabled: !line.includes('not enabled'), folder };
  },
};
