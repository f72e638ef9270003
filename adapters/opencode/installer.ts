import { basename, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { asStrings, type JsonObject, parseObject } from '../../src/adapter/data.js';
import type { Installer, Site } from '../../src/adapter/index.js';
import { bundleBehind, folderFrom, moduleStub, namesIn, peekSettings } from '../../src/adapter/installing.js';
import { quietEnv, type Relative } from './family.js';

export function installerOf(client: Relative): Installer {
  const { id, program } = client;
  const userFolder = ({ machine }: Pick<Site, 'machine'>) =>
    join(folderFrom(machine, 'XDG_CONFIG_HOME', '.config'), id);
  const pluginsFolder = (site: Site) => join(site.project ? join(site.project, `.${id}`) : userFolder(site), 'plugins');
  const entryFile = (site: Site) => join(pluginsFolder(site), `${site.name}.js`);

  return {
    commands: [program.command],
    folders: (machine) => [userFolder({ machine })],
    variables: ['XDG_CONFIG_HOME'],
    env: quietEnv(client),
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
      const named = [...new Set([id, 'opencode'])]
        .flatMap((stem) => [`${stem}.json`, `${stem}.jsonc`])
        .flatMap((file) => asStrings(peekSettings(join(userFolder(site), file)).plugin));
      return [
        ...fromFiles,
        ...named
          .filter((entry) => isAbsolute(entry))
          .map((folder) => ({ name: basename(folder), folder, enabled: true, ours: false, coexists: true })),
      ];
    },

    claims: (site) => [moduleStub(entryFile(site), site.folder, id)],

    async list(site) {
      const major = Number(/(\d+)\.\d+\.\d+/.exec((await site.run(['--version'])).stdout)?.[1]);
      const known = Number.parseInt(program.version, 10);
      if (major > known)
        return { enabled: true, errors: [`Version ${major} does not run the plugins of version ${known}.`] };
      // `--pure` finds the plugins and loads none, so no plugin's code runs.
      const { stdout } = await site.run(['debug', 'config', '--pure']);
      // The configuration holds the values of secrets, so none of it may reach a message.
      const specs = asStrings(parseObject<JsonObject>(stdout.slice(stdout.search(/^\{/m)))?.plugin);
      const isOurs = (spec: string) => spec.startsWith('file:') && bundleBehind(fileURLToPath(spec)) === site.folder;
      return specs.some(isOurs) ? { enabled: true } : undefined;
    },

    clashes: { server: 'keeps-both' },
  };
}
