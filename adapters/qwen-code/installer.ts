import { createHash } from 'node:crypto';
import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Installer, Site } from '../../src/install/installer.js';
import { firstByName } from '../../src/install/installer.js';
import { folderFrom } from '../../src/install/machine.js';
import { discard, namesIn } from '../../src/install/safe-write.js';
import { shellWord } from '../../src/text/words.js';
import { settingNotes, surveyExtensions, withoutSettings } from '../gemini-cli/extensions.js';
import { parseExtensionList } from './extension-list.js';
import { MANIFEST } from './layouts.js';
import { program } from './program.js';

const RECORD = '.qwen-extension-install.json';

const home = ({ machine }: Site) => folderFrom(machine, 'QWEN_HOME', '.qwen');
const entryFolder = (site: Site) => join(home(site), 'extensions', site.name);
const survey = (site: Site) => surveyExtensions(site, dirname(entryFolder(site)), RECORD);
const isRegistered = (site: Site) => survey(site).some(({ name, ours }) => ours && name === site.name);

/** Qwen Code updates a copy only when its version differs, and a reinstall forgets its settings. */
function refreshCopy(site: Site): void {
  const copy = entryFolder(site);
  for (const name of namesIn(copy)) if (name !== '.env' && !name.startsWith('.qwen-')) discard(join(copy, name));
  cpSync(site.folder, copy, { recursive: true });
}

export const installer: Installer = {
  commands: [program.command],
  variables: ['QWEN_HOME'],
  env: { QWEN_USAGE_STATISTICS_ENABLED: 'false', QWEN_CODE_LANG: 'en' },
  hasProjectScope: true,
  survey,
  touches: (site) => [entryFolder(site), join(home(site), 'extension-store')],

  async add(site, { enabled }) {
    if (!isRegistered(site)) {
      // A link follows each new version by itself, but only a copy can be kept to one project.
      const args = site.project ? ['install', site.folder, '--consent', '--scope', 'project'] : ['link', site.folder];
      await withoutSettings(join(site.folder, MANIFEST), () => site.run(['extensions', ...args], { input: 'y\n' }));
      if (!enabled)
        await site.run(['extensions', 'disable', site.name, '--scope', site.project ? 'workspace' : 'user']);
    }
    if (site.project && isRegistered(site)) refreshCopy(site);
  },

  async remove(site) {
    if (isRegistered(site)) await site.run(['extensions', 'uninstall', site.name]);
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
      createHash('sha256').update(site.folder).digest('hex'),
    ),
  clashes: { skill: 'keeps-both', server: firstByName },
  notes: (site, bundle) => settingNotes(bundle, MANIFEST, `qwen extensions settings set ${shellWord(site.name)}`),
};
