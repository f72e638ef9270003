import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { displayPath } from '../base/text/display-path.js';
import { asString } from '../base/text/json.js';
import { foldersUp } from '../base/tree/disk.js';
import { childPath, exists, type FileTree, memoryTree } from '../base/tree/tree.js';
import type { Adapter } from '../model/contract/adapter.js';
import { CODES } from '../model/diagnostics/codes.js';
import { asWarning, within } from '../model/diagnostics/diagnostic.js';
import { LEFT_OUT, type Plugin } from '../model/plugin.js';
import { MANIFEST_FILE, MANIFEST_SCHEMA, SERVERS_FILE, SKILL_FILE, SKILLS_FOLDER } from '../model/standard.js';
import { unfetchedSubmodules } from '../source/submodules.js';
import { runChecks } from './checks/index.js';
import { hasPortableManifest, hasStandardServers, legacyManifests, peekObject } from './formats.js';
import type { LoadedPlugin, LoadOptions, Located } from './load.js';
import { readPortable } from './portable.js';
import { checkPrograms } from './programs/check-programs.js';
import { ShippingTree } from './shipping/shipping-tree.js';
import { isMisnamedManifest } from './standard/manifest.js';
import { SETTINGS_PLACE } from './standard/settings.js';

const CONVERT = CODES['legacy-format'].fix;
const ADD_SCHEMA = `If it is meant to follow the standard, add "$schema": "${MANIFEST_SCHEMA}".`;

/** For a command that was run in a folder of a plugin, where `init` would start a second one. */
function hintOfEnclosing(root: string): string | undefined {
  const home = foldersUp(dirname(root)).find((folder) => existsSync(join(folder, MANIFEST_FILE)));
  return home && `It lies inside the plugin in ${displayPath(home)}. Name that folder.`;
}

/** The plugin's folder as readers get it: without the contents of any file that does not ship. */
export function asItShips(located: Located, adapters: readonly Adapter[]): Located {
  const { tree, root, surroundings } = located;
  if (tree instanceof ShippingTree) return located;
  return {
    ...located,
    tree: new ShippingTree(tree, adapters, { ...surroundings, unfetched: unfetchedSubmodules(root) }),
  };
}

/** Reads one plugin in whatever format it has. The converter is loaded only for a plugin that needs it. */
export async function loadPlugin(
  adapters: readonly Adapter[],
  found: Located,
  { portableOnly, bundling, targets }: Pick<LoadOptions, 'portableOnly' | 'bundling' | 'targets'> = {},
): Promise<LoadedPlugin> {
  const located = asItShips(found, adapters);
  const { tree, findings, path, root } = located;
  const [legacy] = legacyManifests(tree, adapters);
  const loaded = { path, root, findings, name: writtenName(located, adapters) };

  if (!hasPortableManifest(tree, adapters) && (legacy || hasParts(located))) {
    if (portableOnly) {
      const kind = legacy ? `a ${legacy.adapter.label} plugin` : 'a folder with no manifest';
      const message = `This is ${kind}, not an Agent Plugins package; run \`plugport convert\`.`;
      findings.report(legacy ? 'legacy-format' : 'manifest-missing', { file: legacy?.file ?? MANIFEST_FILE }, message, {
        hint: legacy?.file === MANIFEST_FILE ? `${ADD_SCHEMA} ${CONVERT}` : (hintOfEnclosing(root) ?? CONVERT),
      });
      return loaded;
    }
    const { loadConverted } = await import('./legacy/load.js');
    const { plugin, formats } = await loadConverted(located, adapters, loaded.name);
    if (plugin) await checkPrograms({ plugin, adapters, findings, targets });
    return { ...loaded, name: plugin?.manifest.name ?? loaded.name, plugin, legacy: formats };
  }

  const above = exists(tree, MANIFEST_FILE) ? undefined : hintOfEnclosing(root);
  if (above) {
    findings.report('manifest-missing', { file: MANIFEST_FILE }, `There is no ${MANIFEST_FILE} in this folder.`, {
      hint: above,
    });
    return loaded;
  }
  const plugin = readPortable(located, adapters);
  if (!plugin) return loaded;
  reportExcludedManifests(located, adapters);
  const converter = legacy && (await import('./legacy/load.js'));
  const whole = converter ? await converter.withClientExtras(located, adapters, plugin) : plugin;
  const checked = async (shipped: Plugin, holding: FileTree) => {
    runChecks({ plugin: shipped, tree: holding, findings, adapters });
    await checkPrograms({ plugin: shipped, adapters, findings, targets });
    return { ...loaded, plugin: shipped };
  };
  if (!whole.settings.bundle?.length) return checked(whole, tree);
  if (bundling === 'refused') {
    const message = `Clients that install from this folder read ${SERVERS_FILE} as it is written, so no server can be bundled in place.`;
    findings.report('bundle-in-place', within(SETTINGS_PLACE, 'bundle'), message);
    return loaded;
  }

  const { bundleServers } = await import('./programs/bundling/bundle-servers.js');
  const { plugin: bundled, sources, diagnostics } = await bundleServers(located, adapters, whole);
  findings.include(bundling === 'optional' ? diagnostics.map(asWarning) : diagnostics);
  if (!bundled) return bundling === 'optional' ? { ...loaded, plugin: whole } : loaded;
  const made = memoryTree(bundled.files);
  const withMade: FileTree = {
    entry: (each) => (exists(tree, each) ? tree : made).entry(each),
    list: (each) => tree.list(each),
  };
  return { ...(await checked(bundled, withMade)), unbundled: { plugin: whole, sources } };
}

/** Such a manifest may hold a guard, and since it is not read, nothing else would tell of the loss. */
function reportExcludedManifests({ tree, findings }: Located, adapters: readonly Adapter[]): void {
  for (const { adapter, file } of legacyManifests(tree, adapters)) {
    if (tree.entry(file).leftOut !== 'excluded') continue;
    const message = `${file} does not ship: ${LEFT_OUT.excluded}. What it says for ${adapter.label} is not read.`;
    const hint = 'Take it out of "exclude" to keep its hooks and servers, or delete it.';
    findings.report('file-withheld', { file }, message, { hint });
  }
}

/** The name to report a plugin by, even when it is rejected. */
export function writtenName(located: Located, adapters: readonly Adapter[]): string {
  const { tree, root, entries } = asItShips(located, adapters);
  const file = hasPortableManifest(tree, adapters) ? MANIFEST_FILE : legacyManifests(tree, adapters)[0]?.file;
  return (file && asString(peekObject(tree, file).name)) || entries[0]?.name || basename(root);
}

/** Whether a folder with no manifest is a plugin all the same. One whose manifest is only misnamed is not. */
export function hasParts({ tree, entries }: Pick<Located, 'tree' | 'entries'>): boolean {
  const names = tree.list('');
  if (names.some(isMisnamedManifest) || hasStandardServers(tree)) return false;
  const holdsSkill = (folder: string) => exists(tree, childPath(folder, SKILL_FILE));
  const holdsSkills = (folder: string, depth: number): boolean =>
    holdsSkill(folder) ||
    (depth > 0 && tree.list(folder).some((name) => holdsSkills(childPath(folder, name), depth - 1)));
  const skillFolders = [
    SKILLS_FOLDER,
    ...names.filter((name) => name.startsWith('.')).map((name) => `${name}/${SKILLS_FOLDER}`),
  ];
  return entries.length > 0 || holdsSkills('', 1) || skillFolders.some((folder) => holdsSkills(folder, 2));
}
