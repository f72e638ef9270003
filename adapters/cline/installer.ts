import { hash } from 'node:crypto';
import { join } from 'node:path';
import { asStrings, textOf } from '../../src/adapter/data.js';
import type { Claim, Installer, Machine, Site } from '../../src/adapter/index.js';
import { copiesIn, folderFrom, moduleStub, peekSettings, realPathOf } from '../../src/adapter/installing.js';
import { type Bundle, ROOT_PLACEHOLDER } from '../../src/adapter/layouts.js';
import { filesUnder, looseFolder } from '../../src/adapter/loose-agents.js';
import { modulePath } from '../../src/adapter/modules.js';

export const env = { CLINE_NO_AUTO_UPDATE: '1', CLINE_TELEMETRY_DISABLED: '1', CLINE_SESSION_BACKEND_MODE: 'local' };

const home = (machine: Machine) => folderFrom(machine, 'CLINE_DIR', '.cline');
const data = (machine: Machine) => machine.env.CLINE_DATA_DIR || join(home(machine), 'data');
export const copyOf = ({ home: user }: Pick<Machine, 'home'>, name: string) => join(user, '.agents', 'plugins', name);

/** What Cline loads from no plugin's folder: the module, and the agents. */
export function filesBeside(machine: Machine, name: string, files: Bundle['files']): (Claim & { kind: 'file' })[] {
  const copy = copyOf(machine, name);
  const agents = [...filesUnder(files, looseFolder('cline')).values()].map((file) => {
    const written = (textOf(file) ?? '').replaceAll(ROOT_PLACEHOLDER, () => copy);
    const agent = /^name: "?([\w-]+)/m.exec(written)?.[1];
    const text = written.replace('\n', `\n# Installed by plugport as part of ${name}. An update replaces this file.\n`);
    return { kind: 'file', path: join(home(machine), 'agents', `${agent}.yml`), text, agent } as const;
  });
  const stub = moduleStub(join(home(machine), 'plugins', `${name}.js`), copy, 'cline', 'entry');
  return [...(files.has(modulePath('cline')) ? [stub] : []), ...agents];
}

// It has no `list`, since the only listing that shows plugins leaves a daemon running.
export const installer: Installer = {
  commands: ['cline'],
  folders: (machine) => [home(machine)],
  variables: ['CLINE_DIR', 'CLINE_DATA_DIR'],
  env,

  survey(site) {
    const { disabledAgentPlugins } = peekSettings(join(data(site.machine), 'settings', 'global-settings.json'));
    return copiesIn(site, copyOf(site.machine, ''), (name) => !asStrings(disabledAgentPlugins).includes(name));
  },

  claims: ({ machine, name }: Site, { files }) => [
    { kind: 'folder', path: copyOf(machine, name) },
    ...filesBeside(machine, name, files),
  ],

  dataFolder({ machine, name }) {
    const folder = realPathOf(copyOf(machine, name));
    return join(data(machine), 'agent-plugins', `${name}-${hash('sha256', folder).slice(0, 12)}`);
  },
  clashes: { skill: 'keeps-both', server: 'keeps-both' },
};
