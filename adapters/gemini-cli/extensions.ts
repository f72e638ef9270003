import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  asObject,
  asString,
  asStrings,
  formatJson,
  memoryTree,
  own,
  peekJson,
  shellWord,
} from '../../src/adapter/data.js';
import type { Sighting, Site } from '../../src/adapter/index.js';
import {
  discard,
  namesIn,
  objectsIn,
  peekSettings,
  pluginFolders,
  realPathOf,
  settingsAt,
  writeAtomically,
} from '../../src/adapter/installing.js';
import type { Bundle } from '../../src/adapter/layouts.js';

/** What Gemini CLI and Qwen Code have in common: a folder of extensions, each a copy or the record of a link. */

export const RULES_FILE = 'extension-enablement.json';

export function surveyExtensions(site: Site, extensions: string, recordFile: string): Sighting[] {
  const rules = settingsAt(join(extensions, RULES_FILE));
  return pluginFolders(extensions).map(({ name, folder }) => {
    const { source, type } = peekSettings(join(folder, recordFile));
    const enabled = isEnabledIn(site.project ?? site.machine.home, asStrings(asObject(own(rules, name)).overrides));
    // The projects that have a plugin share the copy that the first of them made.
    const ours = source === site.folder || (site.project !== undefined && site.isOfAProject(asString(source) ?? ''));
    return { name, folder: (type === 'link' && asString(source)) || folder, enabled, ours };
  });
}

export const ruleFor = (folder: string) => `/${folder.replaceAll('\\', '/')}/`.replace(/\/+/g, '/');

/** A rule is a path, with `!` before it to disable and `*` after it to cover what is below. The last match decides. */
function isEnabledIn(folder: string, rules: readonly string[]): boolean {
  const paths = [folder, realPathOf(folder)].map(ruleFor);
  const matches = (rule: string) =>
    paths.some((path) => (rule.endsWith('*') ? path.startsWith(rule.slice(0, -1)) : path === rule));
  return !rules.findLast((rule) => matches(rule.replace(/^!/, '')))?.startsWith('!');
}

/** What the client keeps in its copy of an extension. */
export const OWN_FILES = /^\.(?:env$|qwen-|gemini-)/;

/** Both update a copy only when its version differs, and a reinstall forgets its settings. */
export function refreshCopy(site: Site, copy: string): void {
  for (const name of namesIn(copy)) if (!OWN_FILES.test(name)) discard(join(copy, name));
  cpSync(site.folder, copy, { recursive: true });
}

/** Linking asks for each of an extension's settings and has no flag to skip that, so meanwhile the manifest has none. */
export async function withoutSettings(manifestFile: string, register: () => Promise<unknown>): Promise<void> {
  const { settings, ...rest } = peekSettings(manifestFile);
  if (!settings) return void (await register());
  const text = readFileSync(manifestFile, 'utf8');
  writeAtomically(manifestFile, formatJson(rest));
  try {
    await register();
  } finally {
    writeAtomically(manifestFile, text);
  }
}

/** How the user gives each setting its value. */
export function settingNotes({ files }: Bundle, manifest: string, command: string): string[] {
  const settings = objectsIn(asObject(peekJson(memoryTree(files), manifest)).settings);
  return settings.map(({ envVar }) => `To store a value for ${envVar}, run: ${command} ${shellWord(String(envVar))}`);
}
