import { filesUnder } from '../base/tree/file.js';
import type { Draft } from '../model/contract/draft.js';
import { cosmeticLoss, dropped, translated } from '../model/ledger.js';
import { GENERATED_FOLDER, NAMESPACE, overlayFolder } from '../model/settings.js';
import { MANIFEST_FILE, SERVERS_FILE } from '../model/standard.js';
import { isPortablePart } from './overlaid.js';

/** Starts the bundle from the package's files, less those that would mislead this client. */
export function emitFiles(draft: Draft): void {
  const { plugin, layout, traits, context } = draft;
  const ownFiles = new Set(draft.override.own);
  const partFiles = new Set(plugin.parts.map(({ file }) => file));
  for (const [path, file] of plugin.files) {
    if (path === MANIFEST_FILE || path === SERVERS_FILE) continue;
    if (!layout.whole && path.startsWith(`${NAMESPACE}/`)) continue;
    if (isKeptOut(draft, path)) continue;
    if (!traits.actsOn?.test(path) || (ownFiles.has(path) && !layout.portable)) draft.files.set(path, file);
    else if (!partFiles.has(path)) {
      const reason = `${draft.label} would act on it, and it is no part of the portable package. If it is written for this client, move it to ${overlayFolder(context.owner.id)}/${path}.`;
      const isManifest = context.adapters.some(({ dialect }) => dialect?.manifests.includes(path));
      if (isManifest)
        draft.ledger.push(cosmeticLoss('file', path, `${draft.label} would read it instead of its own manifest.`));
      else draft.record('file', path, [dropped(reason, { file: path })]);
    }
  }
}

/** Lays the rest of the target's overlay over everything else, generated files included. */
export function layOverlay(draft: Draft): void {
  const { plugin, context } = draft;
  const folder = overlayFolder(context.owner.id);
  const partFiles = new Set(plugin.parts.map(({ file }) => file));
  for (const [path, file] of filesUnder(plugin.files, folder)) {
    if (isPortablePart(path) || partFiles.has(`${folder}/${path}`)) continue;
    const isGenerated = draft.files.has(path) && draft.files.get(path) !== plugin.files.get(path);
    if (isKeptOut(draft, path, isGenerated)) continue;
    if (draft.files.has(path) && !plugin.files.has(path)) {
      draft.record('file', path, [
        translated("The overlay's copy replaces the generated one, which this ledger describes."),
      ]);
    }
    draft.files.set(path, file);
    draft.patched = true;
  }
}

/** Generated files run outside the wrapper, or say how it starts, so a confined plugin may replace none. */
function isKeptOut(draft: Draft, path: string, isGenerated = false): boolean {
  // A file system may take two spellings for one name.
  const isOurs = isGenerated || path.toLowerCase().startsWith(`${GENERATED_FOLDER}/`);
  if (!draft.context.confinedAt || !isOurs) return false;
  draft.record('file', path, [dropped('A confined plugin cannot replace a file that plugport generates.')]);
  return true;
}
