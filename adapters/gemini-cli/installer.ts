import { existsSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { parseObject, shellWord } from '../../src/adapter/data.js';
import type { Installer, Site } from '../../src/adapter/index.js';
import {
  firstByName,
  folderFrom,
  lastByName,
  switchSetTo,
  usersServers,
  usersSkills,
} from '../../src/adapter/installing.js';
import { settingNotes, surveyExtensions, withoutSettings } from './extensions.js';
import { MANIFEST } from './layout.js';
import { program } from './program.js';

interface Extension {
  name: string;
  path: string;
  isActive: boolean;
  skills?: { name: string }[];
  mcpServers?: object;
}

const home = ({ machine }: Site) => folderFrom(machine, 'GEMINI_CLI_HOME');
const extensions = (site: Site) => join(home(site), '.gemini', 'extensions');
const userSettings = (site: Site) => join(home(site), '.gemini', 'settings.json');
const survey = (site: Site) => surveyExtensions(site, extensions(site), '.gemini-extension-install.json');
const isLinked = (site: Site) => survey(site).some(({ name, ours }) => ours && name === site.name);

// A link, since Gemini CLI updates a copy only when its version differs, and a reinstall forgets its settings.
export const installer: Installer = {
  commands: [program.command],
  variables: ['GEMINI_CLI_HOME'],
  // The trust covers one command, which runs in plugport's own folder.
  env: { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_CLI_NO_RELAUNCH: 'true' },
  survey,
  usersOwn: (site) => [
    usersServers(userSettings(site), ['mcpServers'], 'user'),
    ...['.gemini', '.agents'].map((folder) => usersSkills(join(home(site), folder, 'skills'), 'user')),
  ],
  hooksOff: (site) => switchSetTo(false, ['hooksConfig', 'enabled'], [userSettings(site)]),
  touches: (site) => [join(extensions(site), site.name)],

  async add(site, { enabled }) {
    if (isLinked(site)) return;
    // A link that was cut short leaves an empty folder, which blocks the next.
    const record = join(extensions(site), site.name);
    if (existsSync(record)) rmdirSync(record);
    await withoutSettings(join(site.folder, MANIFEST), () =>
      site.run(['extensions', 'link', site.folder, '--consent']),
    );
    if (!enabled) await site.run(['extensions', 'disable', site.name]);
  },

  async remove(site) {
    if (isLinked(site)) await site.run(['extensions', 'uninstall', site.name]);
  },

  async list(site) {
    const { stdout, stderr } = await site.run(['extensions', 'list', '-o', 'json'], { longStderr: true });
    // The listing holds the values of secrets, so none of it may reach a message.
    const listed = [stderr, stdout].flatMap(
      (output) => parseObject<Extension[]>(output.slice(output.search(/^\[(?:\]|$)/m))) ?? [],
    );
    const extension = listed.find(({ name }) => name === site.name);
    if (!extension) return undefined;
    const { isActive, path, skills = [], mcpServers = {} } = extension;
    return {
      enabled: isActive,
      folder: path,
      skills: skills.map(({ name }) => name),
      servers: Object.keys(mcpServers),
    };
  },

  clashes: { skill: lastByName, server: firstByName },
  notes: (site, bundle) => settingNotes(bundle, MANIFEST, `gemini extensions config ${shellWord(site.name)}`),
};
