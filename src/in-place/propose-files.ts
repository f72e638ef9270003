import { groupBy } from '../base/lists.js';
import { compareText } from '../base/text/words.js';
import type { PluginFile } from '../base/tree/file.js';
import type { Plugin } from '../model/plugin.js';
import { referencesOf } from '../model/references.js';
import { NAMESPACE } from '../model/settings.js';
import { MANIFEST_FILE, SERVERS_FILE, SKILLS_FOLDER } from '../model/standard.js';
import { mentionsIn, searchableText } from '../read/legacy/mentions.js';

const ALWAYS = /^(?:licen[cs]e|notice|readme)(?:\.\w+)?$/i;

/** A `files` list for a plugin that is the lesser part of its folder: its parts, and all that they name. */
export function proposeFiles(plugin: Plugin): string[] | undefined {
  const { files, parts, settings, manifest, servers } = plugin;
  if (settings.files) return undefined;
  const topOf = (path: string) => path.split('/', 1)[0] as string;
  const byTop = groupBy(files.keys(), topOf);
  const shipsAnyway = [
    MANIFEST_FILE,
    SERVERS_FILE,
    SKILLS_FOLDER,
    NAMESPACE,
    ...Object.keys(manifest.extensions ?? {}),
  ];
  const targetsIn = (text: string, path: string) =>
    [...mentionsIn(text, path, (each) => files.has(each))].map(({ target }) => target);
  const inFields = targetsIn(JSON.stringify(manifest), MANIFEST_FILE);
  const named = [...servers.flatMap(referencesOf).map(({ path }) => path), ...inFields];
  const needed = new Set(
    [...shipsAnyway, ...[...parts.map(({ file }) => file), ...named].map(topOf)].filter((top) => byTop.has(top)),
  );

  // Iterating over a set also visits what is added on the way.
  for (const top of needed) {
    for (const path of byTop.get(top) ?? []) {
      const text = searchableText(files.get(path) as PluginFile);
      for (const target of targetsIn(text, path)) needed.add(topOf(target));
    }
  }
  const kept = [...byTop.keys()].filter((top) => needed.has(top) || ALWAYS.test(top));
  const amount = kept.reduce((sum, top) => sum + (byTop.get(top)?.length ?? 0), 0);
  const isMostlyOther = amount * 2 < files.size && files.size - amount >= 10;
  return isMostlyOther ? kept.filter((top) => !shipsAnyway.includes(top)).sort(compareText) : undefined;
}
