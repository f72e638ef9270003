import { quote, sample } from '../base/text/words.js';
import { type PluginFile, textOf } from '../base/tree/file.js';
import { isSameFile } from '../emit/output/same-file.js';
import { userOnlyMark } from '../emit/skill-start.js';
import type { Adapter, Layout } from '../model/contract/adapter.js';
import type { Bundle } from '../model/contract/bundle.js';
import { degraded, ledgerEntry } from '../model/ledger.js';
import type { Plugin, Skill } from '../model/plugin.js';
import { SKILLS_FOLDER } from '../model/standard.js';
import { meantBy, switchesOf } from '../read/skills/marks.js';
import { meaningOf } from '../read/skills/meaning.js';

/** What becomes of a bundle's skills in the plugin's folder, where all clients read one copy of each. */
export interface SharedSkills {
  /** The files of the bundle that are not written, since the client reads a skill as its author wrote it. */
  unwritten: Set<string>;
  /** New files in a skill's folder that only this client reads. */
  marks: Set<string>;
  obstacles: string[];
}

/** Also corrects the ledger of `bundle`. `best` is the bundle that the client could have in a folder of its own. */
export function shareSkills(
  { plugin, adapters }: { plugin: Plugin; adapters: readonly Adapter[] },
  layout: Layout,
  bundle: Bundle,
  best: Bundle,
): SharedSkills {
  const [unwritten, marks] = [new Set<string>(), new Set<string>()];
  const [widened, omitted]: [string[], string[]] = [[], []];
  const widens = ({ losses }: Bundle, { name }: Skill) =>
    losses.some((loss) => loss.widens && loss.kind === 'skill' && loss.name === name);
  const rewritten = new Set(
    [...bundle.files].filter(([path, file]) => isRewritten(plugin, path, file)).map(([path]) => path),
  );

  for (const skill of plugin.skills) {
    const index = bundle.ledger.findIndex(({ kind, name }) => kind === 'skill' && name === skill.name);
    const entry = bundle.ledger[index];
    if (entry?.outcome === 'dropped' && entry.cosmetic) omitted.push(quote(skill.name));
    if (!entry || entry.outcome === 'dropped') continue;

    const mark = meaningOf(skill, plugin.files, adapters).userOnly ? userOnlyMark(layout.traits) : undefined;
    const unset = (mark ? switchesOf(mark, skill, plugin.files) : []).filter((each) => meantBy(each) !== each.wanted);
    const added = unset.flatMap(({ file }) => (file && !plugin.files.has(file) ? [file] : []));
    for (const file of added) marks.add(file);
    const isUnhidden = entry.as !== undefined || unset.length > added.length;
    if (isUnhidden || (widens(bundle, skill) && !widens(best, skill))) widened.push(quote(skill.name));

    const command = bundle.carried.find(({ part }) => part.file === skill.file)?.part.source.path;
    const changed = [...rewritten].filter((path) => path.startsWith(`${skill.folder}/`)).concat(command ?? []);
    for (const path of changed) unwritten.add(path);
    if (changed.every((path) => path === skill.file && textOf(bundle.files.get(path)) === skill.text)) continue;
    const reads = `In place the client reads it as written${isUnhidden ? ', and lets the model pick it' : ''}.`;
    bundle.ledger[index] = ledgerEntry('skill', skill.name, [
      degraded(`${reads} A bundle would differ: ${entry.reason}`),
    ]);
  }

  const obstacles = [
    ...(widened.length > 0 ? [`it would let the model start ${sample(widened)}, which only the user may`] : []),
    ...(omitted.length > 0 ? [`it would load ${sample(omitted)}, which the settings omit`] : []),
  ];
  return { unwritten, marks, obstacles };
}

/** A file from an overlay is the author's own version, and no rewriting. */
function isRewritten({ files }: Plugin, path: string, file: PluginFile): boolean {
  const written = file.diskPath === undefined && path.startsWith(`${SKILLS_FOLDER}/`) ? files.get(path) : undefined;
  return written !== undefined && !isSameFile(written, file);
}
