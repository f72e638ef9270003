import { basename, join } from 'node:path';
import { asObject, asString, asStrings, quote, trailingDocument } from '../../src/adapter/data.js';
import type { Installer, Site } from '../../src/adapter/index.js';
import {
  folderFrom,
  isPlainJson,
  notOurs,
  peekSettings,
  pluginFolders,
  usersServers,
  valueAt,
} from '../../src/adapter/installing.js';
import { MANIFEST_FILE } from '../../src/adapter/layouts.js';
import { CLAUDE_MANIFEST } from './claude-layout.js';
import { program } from './program.js';

interface RegistryEntry {
  id: string;
  rootDir?: string;
  origin: string;
  enabled: boolean;
  status: string;
  error?: string;
}

const idOf = (name: string) => name.toLowerCase().replace(/[^a-z0-9]+/g, '-');

function stateFolder({ machine }: Site): string {
  return machine.env.OPENCLAW_STATE_DIR
    ? folderFrom(machine, 'OPENCLAW_STATE_DIR')
    : join(folderFrom(machine, 'OPENCLAW_HOME'), '.openclaw');
}

function configFile(site: Site): string {
  return site.machine.env.OPENCLAW_CONFIG_PATH
    ? folderFrom(site.machine, 'OPENCLAW_CONFIG_PATH')
    : join(stateFolder(site), 'openclaw.json');
}

// The file is JSON5 and may include others, so this is a first look, and OpenClaw's listing has the last word.
const pluginSettings = (site: Site) => peekSettings(configFile(site), 'plugins');

async function listed(site: Site): Promise<RegistryEntry | undefined> {
  const { plugins } = trailingDocument<{ plugins: RegistryEntry[] }>(
    (await site.run(['plugins', 'list', '--json'])).stdout,
  );
  return plugins.find(({ id }) => id === idOf(site.name));
}

const linkedFolders = (site: Site) => asStrings(asObject(pluginSettings(site).load).paths);
const isSwitchedOn = (site: Site, id: string) => valueAt(pluginSettings(site), ['entries', id, 'enabled']) !== false;

export const installer: Installer = {
  commands: [program.command],
  variables: ['OPENCLAW_STATE_DIR', 'OPENCLAW_CONFIG_PATH', 'OPENCLAW_HOME'],

  survey(site) {
    const folders = [
      ...linkedFolders(site),
      ...pluginFolders(join(stateFolder(site), 'extensions')).map(({ folder }) => folder),
    ];
    return folders.map((folder) => {
      const [name] = [CLAUDE_MANIFEST, MANIFEST_FILE].flatMap(
        (file) => asString(peekSettings(join(folder, file)).name) ?? [],
      );
      const id = idOf(name ?? basename(folder));
      return {
        name: id === idOf(site.name) ? site.name : id,
        folder,
        enabled: isSwitchedOn(site, id),
        ours: folder === site.folder,
      };
    });
  },

  usersOwn: (site) => [usersServers(configFile(site), ['mcp', 'servers'], 'user')],
  touches: (site) => [configFile(site), join(stateFolder(site), 'state')],

  async add(site, { enabled, fresh }) {
    const id = idOf(site.name);
    if (!linkedFolders(site).includes(site.folder)) {
      // `--force` would replace any plugin with this id, one that comes with OpenClaw too.
      const other = await listed(site);
      if (other && other.rootDir !== site.folder) {
        const hint =
          other.origin === 'bundled' ? 'The plugin needs another name there, in overrides.openclaw.name.' : undefined;
        throw notOurs(`OpenClaw already has a plugin with the id ${quote(id)}, from ${other.rootDir}.`, hint);
      }
      await site.run(['plugins', 'install', '--link', site.folder, '--force', '--accept-capabilities']);
    }
    // An uninstall leaves the id switched off.
    if ((fresh || !enabled) && isSwitchedOn(site, id) !== enabled)
      await site.run(['plugins', enabled ? 'enable' : 'disable', id]);
  },

  async remove(site) {
    if (linkedFolders(site).includes(site.folder))
      await site.run(['plugins', 'uninstall', idOf(site.name), '--force', '--keep-files']);
  },

  async list(site) {
    const plugin = await listed(site);
    return (
      plugin && {
        enabled: plugin.enabled,
        folder: plugin.rootDir,
        errors: plugin.status === 'error' ? [plugin.error ?? 'It gives no reason.'] : [],
      }
    );
  },

  dataFolder: (site) => join(stateFolder(site), 'plugin-data', idOf(site.name)),
  clashes: { skill: (ours, theirs) => ours.place < theirs.place },

  notes: (site) =>
    isPlainJson(configFile(site))
      ? []
      : [
          `OpenClaw's own command writes ${configFile(site)} anew as plain JSON, without comments. It keeps the old text in a .bak file.`,
        ],
};
