import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { asObject, asString, type Json, type JsonObject, trailingDocument } from '../../src/adapter/data.js';
import type { Claim, Installer, Site } from '../../src/adapter/index.js';
import {
  entryTaken,
  firstByName,
  folderFrom,
  pluginFolders,
  settingsAt,
  valueAt,
} from '../../src/adapter/installing.js';
import type { Bundle } from '../../src/adapter/layouts.js';
import { catalogId, catalogSighting, splitId } from '../claude-code/catalog-settings.js';
import { disablePlugin, keepingForm } from './config.js';
import { otherRoles, roleClaims } from './installed-roles.js';
import { program } from './program.js';
import { LIMITS } from './roles.js';

const home = ({ machine }: Site) => folderFrom(machine, 'CODEX_HOME', '.codex');
const configFile = (site: Site) => join(home(site), 'config.toml');
const projectConfig = (project: string) => join(project, '.codex', 'config.toml');
const marketplaceIn = (config: JsonObject, catalog: string) =>
  asString(valueAt(config, ['marketplaces', catalog, 'source']))?.replace(/^\\\\\?\\/, '');

/** Codex loads its own copy, and keeps one version of it. */
function cachedCopy(site: Site, id: string): string | undefined {
  const { name, catalog } = splitId(id);
  return pluginFolders(join(home(site), 'plugins', 'cache', catalog, name)).at(-1)?.folder;
}

function isEnabled(site: Site, id: string, usersEntry: Json | undefined): boolean {
  const inProject = site.project ? valueAt(settingsAt(projectConfig(site.project)), ['plugins', id]) : undefined;
  // A project that has lost its own entry has drifted, and has not chosen to do without the plugin.
  return asObject(inProject ?? (site.project && id === catalogId(site) ? {} : usersEntry)).enabled !== false;
}

function claims(site: Site, bundle: Bundle): Claim[] {
  if (!site.project) return roleClaims(home(site), site, bundle);
  const [path, value] = [projectConfig(site.project), { enabled: true }];
  return [
    { kind: 'entry', path, at: ['plugins'], key: catalogId(site), value, isSwitch: true },
    ...roleClaims(dirname(path), site, bundle),
  ];
}

export const installer: Installer = {
  commands: [program.command],
  variables: ['CODEX_HOME'],
  needsCatalog: true,
  // It is installed for the user and switched off, and the project's settings switch it on.
  hasProjectScope: true,
  runsOutsideProject: true,

  survey(site) {
    const config = settingsAt(configFile(site));
    return Object.entries(asObject(config.plugins)).map(([id, entry]) =>
      catalogSighting(site, id, marketplaceIn(config, splitId(id).catalog), {
        folder: cachedCopy(site, id),
        enabled: isEnabled(site, id, entry),
      }),
    );
  },

  usersOwn(site) {
    const [path, config] = [configFile(site), settingsAt(configFile(site))];
    return [
      { kind: 'server', path, names: Object.keys(asObject(config.mcp_servers)), winner: 'user' },
      ...otherRoles(home(site), site, config).map((roles) => ({ kind: 'agent', ...roles, winner: 'user' }) as const),
    ];
  },

  claims,

  /** Codex's commands write and delete both tables whole. With our own marketplace, they are of an earlier install. */
  assertFree(site, isFirst) {
    const [path, config] = [configFile(site), settingsAt(configFile(site))];
    if (marketplaceIn(config, site.catalog) === site.marketplace) return;
    if (valueAt(config, ['marketplaces', site.catalog]))
      throw entryTaken({ path, at: ['marketplaces'], key: site.catalog });
    if (isFirst && valueAt(config, ['plugins', catalogId(site)]))
      throw entryTaken({ path, at: ['plugins'], key: catalogId(site) });
  },

  hooksOff(site) {
    const isOff = valueAt(settingsAt(configFile(site)), ['features', 'hooks']) === false;
    return isOff ? `features.hooks is false in ${configFile(site)}` : undefined;
  },

  addsToCopy: /^\.codex-plugin(?:\/migrated-command-skills)?$/,
  touches: (site) => [configFile(site), join(home(site), 'plugins', 'cache', site.catalog)],

  async add(site, { enabled }) {
    mkdirSync(home(site), { recursive: true });
    await keepingForm(configFile(site), async () => {
      if (!marketplaceIn(settingsAt(configFile(site)), site.catalog))
        await site.run(['plugin', 'marketplace', 'add', site.marketplace]);
      await site.run(['plugin', 'add', catalogId(site)]);
      if (!enabled || site.project) disablePlugin(configFile(site), catalogId(site));
    });
  },

  async remove(site) {
    const config = settingsAt(configFile(site));
    const marketplace = marketplaceIn(config, site.catalog);
    if (marketplace !== undefined && marketplace !== site.marketplace) return;
    await keepingForm(configFile(site), async () => {
      if (valueAt(config, ['plugins', catalogId(site)])) await site.run(['plugin', 'remove', catalogId(site)]);
      if (marketplace) await site.run(['plugin', 'marketplace', 'remove', site.catalog]);
    });
  },

  async list(site) {
    const { installed } = trailingDocument<{ installed: { pluginId: string; enabled: boolean }[] }>(
      (await site.run(['plugin', 'list', '--json'])).stdout,
    );
    const plugin = installed.find(({ pluginId }) => pluginId === catalogId(site));
    // `mcp list` is left out: it asks each remote server how to sign in.
    const enabled = site.project ? isEnabled(site, catalogId(site), undefined) : plugin?.enabled === true;
    return plugin && { enabled, folder: cachedCopy(site, catalogId(site)) };
  },

  dataFolder: (site) =>
    join(
      home(site),
      'plugins',
      'data',
      'agent-plugins',
      createHash('sha256').update(`${site.catalog}\0${site.name}`).digest('hex'),
    ),
  clashes: { skill: 'keeps-both', server: firstByName },

  notes({ project }, { ledger, files }) {
    const guardsRoles = files.has(LIMITS);
    const hasHooks = guardsRoles || ledger.some(({ kind, outcome }) => kind === 'hook' && outcome !== 'dropped');
    return [
      project !== undefined && 'Codex loads it once you have trusted this folder in Codex.',
      hasHooks &&
        'Codex skips its hooks until you have reviewed and trusted them in Codex. plugport does not do that for you.',
      guardsRoles && 'Until then, its restricted agents have every tool.',
    ].filter((note) => note !== false);
  },
};
