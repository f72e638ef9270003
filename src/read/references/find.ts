import { unique } from '../../base/lists.js';
import { escapeRegExp } from '../../base/text/words.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { Plugin, Skill } from '../../model/plugin.js';
import { builtInToolFinder } from './built-in-tools.js';
import { mcpToolFinder } from './mcp-tools.js';
import { partFinder } from './parts.js';
import { type NameInText, Passage, type Source } from './passage.js';
import { programFinder } from './programs.js';

interface FoundNames {
  names: readonly NameInText[];
  /** The text has more than the limit. */
  isCutShort: boolean;
}

export type NameFinder = (source: Source) => FoundNames;

// Each target has a copy of the plugin, and all of those share its list of skills unless an overlay changes the plugin.
const finders = new WeakMap<readonly Skill[], NameFinder>();

/** Finds the names in a plugin's texts that clients spell differently, in order, and searches each text once. */
export function nameFinder(plugin: Plugin, adapters: readonly Adapter[]): NameFinder {
  const known = finders.get(plugin.skills);
  if (known) return known;
  const overridden = Object.values(plugin.settings.overrides ?? {}).flatMap(({ name }) => name ?? []);
  const pluginNames = unique([plugin.manifest.name, ...overridden]);
  const findPrograms = programFinder(plugin);
  const all = [
    mcpToolFinder(plugin, pluginNames, adapters),
    partFinder(plugin, pluginNames, adapters),
    builtInToolFinder(plugin, adapters),
    findPrograms,
  ];

  // The label, or another product of the same maker.
  const anyClient = new RegExp(
    adapters.map(({ label }) => escapeRegExp(label).replace(/^([A-Z]\w+) [A-Z].*/, '$1 [A-Z]')).join('|'),
  );

  const search = (passage: Passage) => {
    if (passage.source.is === 'script') return findPrograms(passage);
    return apart(all.flatMap((finder) => finder(passage))).map((name) => {
      const isSpelling = name.is === 'mcp-tool' || (name.is === 'part' && name.form === 'typed');
      // A line that names a client says how something is spelled there.
      return isSpelling && anyClient.test(passage.lineAround(name.offset)) ? { ...name, quoted: true } : name;
    });
  };

  const found = new Map<string, Map<string, FoundNames>>();
  const find: NameFinder = (source) => {
    const key = [source.dialect, source.is, source.subject].join('\n');
    const byText = found.get(key) ?? new Map<string, FoundNames>();
    const passage = new Passage(source);
    const result = byText.get(source.text) ?? { names: search(passage), isCutShort: passage.isCutShort };
    found.set(key, byText.set(source.text, result));
    return result;
  };
  finders.set(plugin.skills, find);
  return find;
}

/** Of names that overlap, the one that starts first, or else was found first. */
function apart(names: NameInText[]): NameInText[] {
  let end = 0;
  return names
    .sort((a, b) => a.offset - b.offset)
    .filter(({ offset, written }) => {
      if (offset < end) return false;
      end = offset + written.length;
      return true;
    });
}
