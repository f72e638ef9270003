import { existsSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, asStrings, formatJson, own, parseObject, shellWord } from '../../src/adapter/data.js';
import type { Installer, Site } from '../../src/adapter/index.js';
import {
  firstByName,
  folderFrom,
  lastByName,
  settingsAt,
  switchSetTo,
  usersServers,
  usersSkills,
  writeAtomically,
} from '../../src/adapter/installing.js';
import {
  OWN_FILES,
  RULES_FILE,
  refreshCopy,
  ruleFor,
  settingNotes,
  surveyExtensions,
  withoutSettings,
} from './extensions.js';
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
const isRegistered = (site: Site) => survey(site).some(({ name, ours }) => ours && name === site.name);

/** Gemini CLI's own command for the user's scope leaves an extension on outside the home, so the rules are written here. */
function keepToProjects(site: Site, here: string[]): void {
  const file = join(extensions(site), RULES_FILE);
  const rules = settingsAt(file);
  const others = site.otherProjects().map(({ project }) => `${ruleFor(project)}*`);
  const kept = asStrings(asObject(own(rules, site.name)).overrides).filter((rule) =>
    others.includes(rule.replace(/^!/, '')),
  );
  writeAtomically(file, formatJson({ ...rules, [site.name]: { overrides: ['!/*', ...kept, ...here] } }));
}

// For the user it is a link, which follows each new version. Projects share a copy, which outlasts the first to leave.
export const installer: Installer = {
  commands: [program.command],
  variables: ['GEMINI_CLI_HOME'],
  // The trust covers one command, which runs in plugport's own folder.
  env: { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_CLI_NO_RELAUNCH: 'true' },
  runsOutsideProject: true,
  hasProjectScope: true,
  sharesCopy: true,
  addsToCopy: OWN_FILES,
  survey,
  usersOwn: (site) => [
    usersServers(userSettings(site), ['mcpServers'], 'user'),
    ...['.gemini', '.agents'].map((folder) => usersSkills(join(home(site), folder, 'skills'), 'user')),
  ],
  hooksOff: (site) => switchSetTo(false, ['hooksConfig', 'enabled'], [userSettings(site)]),
  touches: (site) => [join(extensions(site), site.name)],

  async add(site, { enabled }) {
    const [record, isNew] = [join(extensions(site), site.name), !isRegistered(site)];
    // An install that was cut short leaves an empty folder, which blocks the next.
    if (isNew && existsSync(record)) rmdirSync(record);
    const verb = site.project ? 'install' : 'link';
    if (isNew)
      await withoutSettings(join(site.folder, MANIFEST), () =>
        site.run(['extensions', verb, site.folder, '--consent']),
      );
    if (site.project) {
      keepToProjects(site, [`${enabled ? '' : '!'}${ruleFor(site.project)}*`]);
      refreshCopy(site, record);
    } else if (isNew && !enabled) await site.run(['extensions', 'disable', site.name]);
  },

  async remove(site) {
    if (!isRegistered(site)) return;
    if (site.project && site.otherProjects().length > 0) keepToProjects(site, []);
    else await site.run(['extensions', 'uninstall', site.name]);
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
      // It was asked outside the project.
      enabled: site.project ? survey(site).some(({ ours, enabled }) => ours && enabled) : isActive,
      folder: path,
      skills: skills.map(({ name }) => name),
      servers: Object.keys(mcpServers),
    };
  },

  clashes: { skill: lastByName, server: firstByName },
  notes: (site, bundle) => settingNotes(bundle, MANIFEST, `gemini extensions config ${shellWord(site.name)}`),
};
