import { posix } from 'node:path';
import { findFrontmatter } from '../../../base/text/frontmatter.js';
import { slug, unusedName } from '../../../base/text/words.js';
import { digestOf } from '../../../base/tree/digest.js';
import {
  type Files,
  filesUnder,
  type PluginFile,
  parentOf,
  pathAndParents,
  textFile,
} from '../../../base/tree/file.js';
import { insidePath } from '../../../base/tree/tree.js';
import type { Adapter } from '../../../model/contract/adapter.js';
import { type Change, degraded, translated } from '../../../model/ledger.js';
import { ROOT_PLACEHOLDER, SKILL_FILE, SKILLS_FOLDER } from '../../../model/standard.js';
import { skillDialects } from '../../skills/dialects.js';
import { isLegalSkillName } from '../../standard/skill-rules.js';
import { searchableText } from '../mentions.js';
import type { Gathering } from './gathering.js';
import type { ProjectFiles } from './project-files.js';

const LINK_UPWARDS = /(?<=\]\()\.\.\/[^\s)#]+/g;
/** The client runs these itself, in the project, so a path from the skill's folder leads nowhere. */
const IN_COMMAND = /!`[^`]*$|```!\s(?:(?!```)[\s\S])*$/;

/** Takes a project's skills, each once, and gives the folders that it has accounted for. */
export function gatherSkills(gathering: Gathering, files: ProjectFiles, source: Files): string[] {
  const folders = [...source.keys()].filter((path) => posix.basename(path) === SKILL_FILE).map(parentOf);
  const isOutermost = (folder: string) => ![...pathAndParents(parentOf(folder))].some((each) => folders.includes(each));
  // A client's own folder comes before the one that all share.
  const projects = gathering.context.projects.toSorted(
    (a, b) => Number(!a.adapter.dialect) - Number(!b.adapter.dialect),
  );
  const found = projects.flatMap(({ adapter, layout }) =>
    folders
      .filter((folder) => layout.skills?.some((top) => folder.startsWith(`${top}/`)) && isOutermost(folder))
      .map((folder) => ({ folder, adapter })),
  );

  const taken = new Map<string, { folder: string; adapter: Adapter; digest: string; changes: Change[] }>();
  for (const { folder, adapter } of found) {
    const written = posix.basename(folder);
    const legal = isLegalSkillName(written) ? written : slug(written, 'skill');
    const digest = digestOf(withoutOwnPath(filesUnder(source, folder), folder));
    const name = unusedName(legal, (each) => taken.has(each) && taken.get(each)?.digest !== digest);
    files.skillHomes.set(folder, `${SKILLS_FOLDER}/${name}`);
    const twin = taken.get(name);
    twin?.changes.push(translated(`It is the same in ${folder}.`));
    if (twin) continue;
    const changes = [translated(`It moves from ${folder} to ${SKILLS_FOLDER}/${name}.`)];
    const why = name === legal ? 'is not legal' : `is also the name of ${taken.get(legal)?.folder}, which differs`;
    if (name !== written) changes.push(degraded(`It is renamed, since its name ${why}.`));
    taken.set(name, { folder, adapter, digest, changes });
  }

  const [placeholder = '.'] =
    [...skillDialects(gathering.context.adapters).values].find(([, value]) => value === 'folder') ?? [];
  for (const [name, { folder, adapter, changes }] of taken) {
    for (const [below, file] of filesUnder(source, folder)) {
      const [path, home] = [`${folder}/${below}`, `${SKILLS_FOLDER}/${name}/${below}`];
      const notes: Change[] = [];
      gathering.put(
        path,
        home,
        below.endsWith('.md')
          ? relocated(files, adapter, placeholder, [path, home], file, notes)
          : files.script(path, home, file, notes),
      );
      changes.push(...notes);
    }
    gathering.record('skill', name, changes);
  }
  return found.map(({ folder }) => folder);
}

/** Copies of a skill for several clients differ in how they name their own folder. */
function withoutOwnPath(files: Files, folder: string): Files {
  const neutral = (file: PluginFile) => {
    const text = searchableText(file);
    return text ? textFile(text.replaceAll(folder, '').replaceAll('\r\n', '\n')) : file;
  };
  return new Map([...files].map(([path, file]) => [path, neutral(file)]));
}

function relocated(
  files: ProjectFiles,
  { dialect }: Adapter,
  folder: string,
  [path, home]: [string, string],
  file: PluginFile,
  changes: Change[],
): PluginFile {
  const text = searchableText(file);
  const skill = home.split('/', 2).join('/');
  const relative = (from: string, target: string) => posix.relative(`/${from}`, `/${target}`) || '.';
  const bodyStart = findFrontmatter(text)?.bodyStart ?? 0;
  const spell = (target: string, before: string) => {
    const isRun = before.length < bodyStart || IN_COMMAND.test(before.slice(-2000));
    if (isRun) return `${dialect?.formats?.command?.syntax.root ?? ROOT_PLACEHOLDER}/${target}`;
    // A command runs in the project, so it needs the skill's folder spelt out.
    if (before.endsWith('](')) return relative(parentOf(home), target);
    return !home.endsWith(SKILL_FILE)
      ? relative(skill, target)
      : `${folder}/${relative(skill, target)}`.replace(/\/\.$/, '');
  };
  const linked = text.replace(LINK_UPWARDS, (link) => {
    const target = insidePath(posix.join(parentOf(path), link));
    if (!target) return link;
    const moved = files.take(target, '', {}, []);
    if (!moved) changes.push(degraded(`It links to ${target}, which stays with the project.`));
    return moved ? relative(parentOf(home), moved) : target;
  });
  const rewritten = files.rewrite(linked, { spell }, changes);
  if (rewritten !== text) changes.push(translated('The paths in its text lead into the plugin.'));
  return rewritten === text ? file : textFile(rewritten, file.executable);
}
