import { oncePer } from '../../base/once.js';
import { filesUnder, type PluginFile, textOf } from '../../base/tree/file.js';
import { insidePath } from '../../base/tree/tree.js';
import type { Draft } from '../../model/contract/draft.js';
import { type Change, degraded } from '../../model/ledger.js';
import { anyOf, placeholdersFor } from '../../model/placeholders.js';
import { manifestPaths } from '../../model/registry.js';
import { overlayFolder } from '../../model/settings.js';
import { SKILLS_FOLDER } from '../../model/standard.js';
import type { Hook, NeutralPart } from '../../model/vocabulary.js';
import { isPortablePart } from '../overlaid.js';

/** The files of the package that a part names from the plugin's folder. */
function mentionedPaths(draft: Draft, part: NeutralPart): string[] {
  const text =
    part.kind === 'hook'
      ? [part.command ?? '', ...(part.args ?? [])]
          .join(' ')
          .replaceAll(/["']/g, '')
          .replace(/(?<![\w./])\.\//g, '${PLUGIN_ROOT}/')
      : part.document.body;
  const roots = anyOf(placeholdersFor('root', draft.context.adapters)).source;
  const mentions = text.replaceAll('${/}', '/').matchAll(new RegExp(`(?:${roots})/([\\w./-]*\\w)`, 'g'));
  return [...new Set([...mentions].flatMap(([, path = '']) => insidePath(path) ?? []))];
}

/** Brings along the scripts and texts that lie in the overlay of a translated part's own client. */
export function bringSupportFiles(draft: Draft, parts: readonly NeutralPart[]): void {
  const needy = parts.filter((part) => part.kind === 'hook' || mentionedPaths(draft, part).length > 0);
  bringOverlays(
    draft,
    needy.map(({ dialect }) => dialect),
  );
}

export function bringOverlays({ plugin, traits, context, files }: Draft, dialects: readonly string[]): void {
  const partFiles = new Set(plugin.parts.map(({ file }) => file));
  const manifests = manifestPaths(context.adapters);

  for (const folder of new Set(dialects.map(overlayFolder))) {
    for (const [path, file] of filesUnder(plugin.files, folder)) {
      const isForClient = isPortablePart(path) || manifests.includes(path) || traits.actsOn?.test(path);
      if (!isForClient && !partFiles.has(`${folder}/${path}`) && !files.has(path)) files.set(path, file);
    }
  }
}

const fileOf = ({ plugin }: Draft, { dialect }: NeutralPart, path: string) =>
  plugin.files.get(`${overlayFolder(dialect)}/${path}`) ?? plugin.files.get(path);

/** A hook's command, and the files that it names. */
export function scriptText(draft: Draft, hook: Hook): string {
  const files = mentionedPaths(draft, hook).map((path) => fileOf(draft, hook, path));
  return [hook.command, ...files.map((file) => file && scriptIn(file))].join('\n');
}

const scriptIn = oncePer((file: PluginFile) => textOf(file));

/** What a translated part will miss among the files that it names. */
export function supportFileGaps(draft: Draft, part: NeutralPart): Change[] {
  return mentionedPaths(draft, part).flatMap((path) => {
    const [expected, held] = [fileOf(draft, part, path), draft.files.get(path)];
    const isThere = held === expected || (held && path.startsWith(`${SKILLS_FOLDER}/`));
    return !expected || isThere ? [] : [degraded(`It refers to ${path}, which this bundle does not hold as it was.`)];
  });
}
