import { basename, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { asStrings, type JsonObject, parseObject, textOf } from '../../src/adapter/data.js';
import type { Installer, Site } from '../../src/adapter/index.js';
import { folderFrom, namesIn, peekSettings, regularFile } from '../../src/adapter/installing.js';
import { MODULE } from './layout.js';
import { program } from './program.js';

const userFolder = ({ machine }: Pick<Site, 'machine'>) =>
  join(folderFrom(machine, 'XDG_CONFIG_HOME', '.config'), 'opencode');
const pluginsFolder = (site: Site) =>
  join(site.project ? join(site.project, '.opencode') : userFolder(site), 'plugins');
const entryFile = (site: Site) => join(pluginsFolder(site), `${site.name}.js`);
const HEADER = '// Written by plugport. To remove it, run `plugport uninstall`.';

/** The bundle that a file in the plugins folder loads, if plugport wrote that file. */
function bundleBehind(file: string): string | undefined {
  const text = textOf(regularFile(file)) ?? '';
  const url = text.startsWith(HEADER) ? /"(file:[^"]+)"/.exec(text)?.[1] : undefined;
  return url && resolve(fileURLToPath(url), ...MODULE.split('/').map(() => '..'));
}

export const installer: Installer = {
  commands: [program.command],
  folders: (machine) => [userFolder({ machine })],
  variables: ['XDG_CONFIG_HOME'],
  env: { OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1', npm_config_offline: 'true' },
  hasProjectScope: true,

  survey(site) {
    const folders = new Set([pluginsFolder(site), join(userFolder(site), 'plugins')]);
    const files = [...folders].flatMap((folder) =>
      namesIn(folder)
        .filter((name) => /\.[jt]s$/.test(name))
        .map((name) => join(folder, name)),
    );
    const fromFiles = files.map((file) => {
      const folder = bundleBehind(file);
      return {
        name: basename(file).slice(0, -3),
        folder,
        enabled: true,
        ours: folder === site.folder,
        coexists: file !== entryFile(site),
      };
    });
    const named = ['opencode.json', 'opencode.jsonc'].flatMap((file) =>
      asStrings(peekSettings(join(userFolder(site), file)).plugin),
    );
    return [
      ...fromFiles,
      ...named
        .filter((entry) => isAbsolute(entry))
        .map((folder) => ({ name: basename(folder), folder, enabled: true, ours: false, coexists: true })),
    ];
  },

  claims(site) {
    const url = JSON.stringify(pathToFileURL(join(site.folder, MODULE)).href);
    return [{ kind: 'file', path: entryFile(site), text: `${HEADER}\nexport { default } from ${url};\n` }];
  },

  async list(site) {
    const major = Number(/(\d+)\.\d+\.\d+/.exec((await site.run(['--version'])).stdout)?.[1]);
    if (major > 1) return { enabled: true, errors: [`Version ${major} does not run the plugins of version 1.`] };
    // `--pure` finds the plugins and loads none, so no plugin's code runs.
    const { stdout } = await site.run(['debug', 'config', '--pure']);
    // The configuration holds the values of secrets, so none of it may reach a message.
    const specs = asStrings(parseObject<JsonObject>(stdout.slice(stdout.search(/^\{/m)))?.plugin);
    const isOurs = (spec: string) => spec.startsWith('file:') && bundleBehind(fileURLToPath(spec)) === site.folder;
    return specs.some(isOurs) ? { enabled: true } : undefined;
  },

  clashes: { server: 'keeps-both' },
};
