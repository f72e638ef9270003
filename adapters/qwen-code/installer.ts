import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { asString, shellWord } from '../../src/adapter/data.js';
import type { Installer, Site } from '../../src/adapter/index.js';
import { firstByName, folderFrom, peekSettings, switchSetTo, usersServers } from '../../src/adapter/installing.js';
import { OWN_FILES, refreshCopy, settingNotes, surveyExtensions, withoutSettings } from '../gemini-cli/extensions.js';
import { parseExtensionList } from './extension-list.js';
import { MANIFEST } from './layouts.js';
import { program } from './program.js';

const RECORD = '.qwen-extension-install.json';

const home = ({ machine }: Site) => folderFrom(machine, 'QWEN_HOME', '.qwen');
const entryFolder = (site: Site) => join(home(site), 'extensions', site.name);
const settingsFiles = (site: Site) =>
  [home(site), ...(site.project ? [join(site.project, '.qwen')] : [])].map((folder) => join(folder, 'settings.json'));
const survey = (site: Site) => surveyExtensions(site, dirname(entryFolder(site)), RECORD);
const isRegistered = (site: Site) => survey(site).some(({ name, ours }) => ours && name === site.name);
const switchInProject = (site: Site, verb: string) => site.run(['extensions', verb, site.name, '--scope', 'workspace']);

/** The folder that the extension was first installed from, which may be another project's. */
function firstSource(site: Site): string {
  const source = asString(peekSettings(join(entryFolder(site), RECORD)).source);
  return site.project && source && site.isOfAProject(source) ? source : site.folder;
}

export const installer: Installer = {
  commands: [program.command],
  variables: ['QWEN_HOME'],
  env: { QWEN_USAGE_STATISTICS_ENABLED: 'false', QWEN_CODE_LANG: 'en' },
  hasProjectScope: true,
  sharesCopy: true,
  addsToCopy: OWN_FILES,
  survey,
  usersOwn: (site) => settingsFiles(site).map((file) => usersServers(file, ['mcpServers'], 'user')),
  hooksOff: (site) => switchSetTo(true, ['disableAllHooks'], settingsFiles(site)),
  touches: (site) => [entryFolder(site), join(home(site), 'extension-store')],

  async add(site, { enabled, fresh }) {
    if (!isRegistered(site)) {
      // A link follows each new version by itself, but only a copy can be kept to one project.
      const args = site.project ? ['install', site.folder, '--consent', '--scope', 'project'] : ['link', site.folder];
      await withoutSettings(join(site.folder, MANIFEST), () => site.run(['extensions', ...args], { input: 'y\n' }));
      if (!enabled)
        await site.run(['extensions', 'disable', site.name, '--scope', site.project ? 'workspace' : 'user']);
    } else if (site.project && fresh) {
      await switchInProject(site, 'enable');
    }
    if (site.project && isRegistered(site)) refreshCopy(site, entryFolder(site));
  },

  async remove(site) {
    if (!isRegistered(site)) return;
    if (site.project && site.otherProjects().length > 0) await switchInProject(site, 'disable');
    else await site.run(['extensions', 'uninstall', site.name]);
  },

  async list(site) {
    const { stdout } = await site.run(['extensions', 'list']);
    const extension = parseExtensionList(stdout).find(({ name }) => name === site.name);
    if (!extension) return stdout.includes(`✗ ${site.name} `) ? { enabled: false } : undefined;
    return {
      enabled: true,
      skills: extension.sections.get('Skills') ?? [],
      servers: extension.sections.get('MCP servers') ?? [],
    };
  },

  dataFolder: (site) =>
    join(
      home(site),
      'extension-store',
      'plugin-data',
      'agent-plugins',
      createHash('sha256').update(firstSource(site)).digest('hex'),
    ),
  clashes: { skill: 'keeps-both', server: firstByName },
  notes: (site, bundle) => settingNotes(bundle, MANIFEST, `qwen extensions settings set ${shellWord(site.name)}`),
};
