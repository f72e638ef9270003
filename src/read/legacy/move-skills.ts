import { posix } from 'node:path';
import { foldersOf, type PluginFile, pathAndParents, textFile } from '../../base/tree/file.js';
import { childPath } from '../../base/tree/tree.js';
import { type Change, degraded, translated } from '../../model/ledger.js';
import { MANIFEST_FILE, SERVERS_FILE, SKILL_FILE, SKILLS_FOLDER } from '../../model/standard.js';
import type { Conversion } from './conversion.js';
import { isPortableSkillFolder } from './find-skills.js';
import { configurationText, mentionsIn, relinked, searchableText } from './mentions.js';

export interface SkillMove {
  folder: string;
  destination: string;
  changes: Change[];
}

/** Moves skills' folders. Markdown follows the move; what other text names by path also stays where it was. */
export function moveFolders(conversion: Conversion, skills: readonly SkillMove[], verbatim: ReadonlySet<string>): void {
  const moves = new Map(
    skills.filter(({ folder, destination }) => folder !== destination).map((move) => [move.folder, move]),
  );
  if (moves.size === 0) return;
  const { files, context } = conversion;
  const before = new Map(files);
  const folders = foldersOf(before);
  const isKnown = (path: string) => before.has(path) || folders.has(path);
  const skillAt = new Map(skills.map((skill) => [skill.folder, skill]));
  // A folder that is nothing but a skill moves whole; in a plugin, only the file is the skill.
  const isLoose = (path: string, folder: string) =>
    path === childPath(folder, SKILL_FILE) || (folder === '' && context.views.length === 0 && path !== SERVERS_FILE);
  const skillOf = (path: string) => {
    const folder = [...pathAndParents(path), ''].find(
      (each) => skillAt.has(each) && (!['', SKILLS_FOLDER].includes(each) || isLoose(path, each)),
    );
    return folder === undefined ? undefined : skillAt.get(folder);
  };
  const locate = (path: string) => {
    const skill = skillOf(path);
    return skill ? posix.join(skill.destination, path.slice(skill.folder.length)) : path;
  };

  const named = new Set<string>();
  const note = (text: string, path: string) => {
    for (const { target, fromRoot } of mentionsIn(text, path, isKnown)) {
      const [skill, targetSkill] = [skillOf(path), skillOf(target)];
      if (skill === targetSkill && !fromRoot) continue;
      if (locate(target) !== target) named.add(target);
      if (!skill || fromRoot || locate(path).split('/').length === path.split('/').length) continue;
      skill.changes.push(
        degraded(`${locate(path)} is deeper or shallower than it was, and names ${target} by a relative path.`),
      );
    }
  };
  note(configurationText(conversion), MANIFEST_FILE);

  const moved: [string, PluginFile][] = [];
  for (const [path, file] of before) {
    const [text, destination] = [searchableText(file), locate(path)];
    const isEditable = path.endsWith('.md') && !verbatim.has(path);
    const rewritten = isEditable ? relinked(text, [path, destination], isKnown, locate) : text;
    if (!isEditable) note(text, path);
    if (rewritten !== text) {
      const change = translated(`Paths in ${destination} follow the skills that moved.`);
      if (skillOf(path)) skillOf(path)?.changes.push(change);
      else conversion.record('file', path, [change]);
    }
    if (destination !== path) conversion.leaveFor(path, destination);
    moved.push([destination, rewritten === text ? file : textFile(rewritten, file.executable)]);
  }
  for (const [path, file] of moved) files.set(path, file);

  // A script may load its neighbours, so they stay with it.
  const anchored = new Set([...named].map(skillOf));
  for (const [path, file] of before) {
    const skill = skillOf(path);
    const isSkillFile = path === childPath(skill?.folder ?? '', SKILL_FILE);
    if (!skill || !anchored.has(skill) || (isSkillFile && (!named.has(path) || isPortableSkillFolder(skill.folder))))
      continue;
    files.set(path, file);
    skill.changes.push(
      translated(`A copy of its files stays in ${skill.folder || 'the root'}, since other files name them.`),
    );
  }
}
