import { existsSync } from 'node:fs';
import { quote, sample, sentenceList } from '../base/text/words.js';
import { DiskTree } from '../base/tree/disk.js';
import type { Files } from '../base/tree/file.js';
import { fileAt } from '../base/tree/tree.js';
import { isSameFile } from '../emit/output/output-folder.js';
import type { Bundle } from '../model/contract/bundle.js';
import type { Site } from '../model/contract/installer.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import type { Client } from './client.js';
import { bundleNames, type PartNames } from './part-names.js';
import type { Placement } from './receipt.js';

/** How a folder falls short of the files that it should hold. What a server has added to it does not count. */
export function shortfall(folder: string, files: Files): string | undefined {
  if (!existsSync(folder)) return `${folder} is missing`;
  const wrong = differingIn(folder, files);
  return wrong.length > 0 ? `${folder} differs in ${sample(wrong)}` : undefined;
}

/** The files that a folder lacks, or holds otherwise. */
export function differingIn(folder: string, files: Files): string[] {
  const tree = new DiskTree(folder);
  return [...files].flatMap(([path, file]) => {
    const found = fileAt(tree, path);
    return found && isSameFile(found, file) ? [] : [path];
  });
}

/** Asks the client whether it took the plugin, and throws if not. An exit code of its install command is no evidence. */
export async function confirmPlacement(
  client: Client,
  site: Site,
  bundle: Bundle,
  enabled: boolean,
): Promise<{ status: Placement['status']; diagnostics: Diagnostic[] }> {
  const { installer, adapter } = client;
  const { label } = adapter;
  if (!installer) return { status: 'manual', diagnostics: [] };
  const keptOff = enabled
    ? [diagnostic('plugin-disabled', `${label} has the plugin, and its settings keep it off.`)]
    : [];
  if (!installer.list || !site.hasProgram) {
    const isOff = installer.survey(site).some((sighting) => sighting.ours && !sighting.enabled);
    return { status: 'placed', diagnostics: isOff ? keptOff : [] };
  }
  const listing = await installer.list(site);
  const refused = (message: string) => new PlugportError('client-refused', message);
  if (!listing) throw refused(`${label} does not list the plugin.`);
  if (listing.errors?.length) throw refused(`${label} cannot load the plugin: ${listing.errors.join(' ')}`);
  const stale =
    listing.folder !== undefined && listing.folder !== site.folder && shortfall(listing.folder, bundle.files);
  if (stale) throw refused(`${label} loads other content than it was given: ${stale}.`);
  if (!listing.enabled) return { status: 'installed', diagnostics: keptOff };

  const names = bundleNames(bundle, adapter);
  const check = (kind: keyof PartNames, listed: readonly string[] | undefined) =>
    listed ? names[kind].map((name) => ({ label: `${kind} ${quote(name)}`, isListed: listed.includes(name) })) : [];
  const checked = [...check('skill', listing.skills), ...check('server', listing.servers)];
  const absent = checked.filter(({ isListed }) => !isListed).map((part) => part.label);
  const message = `${label} lists the plugin without its ${sentenceList(absent)}.`;
  if (absent.length > 0 && absent.length === checked.length) throw refused(message);
  return { status: 'installed', diagnostics: absent.length > 0 ? [diagnostic('component-not-listed', message)] : [] };
}
