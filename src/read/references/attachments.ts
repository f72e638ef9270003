import { LIMITS } from '../../base/limits.js';
import { groupBy } from '../../base/lists.js';
import { textOf } from '../../base/tree/file.js';
import type { Plugin, Skill } from '../../model/plugin.js';
import { BIN_FOLDER } from './programs.js';

/** A file in a skill's folder that the model reads for instructions, or runs in its shell. */
export interface Attachment {
  path: string;
  is: 'attachment' | 'script';
  /** Missing where the file is too large to search. */
  text?: string;
}

/** What is meant for people, or is material for what the skill makes. */
const NOT_INSTRUCTIONS = /\/(?:assets|templates?)\/|\/(?:README|CHANGELOG|LICENSE)[^/]*$/i;

const bySkills = new WeakMap<readonly Skill[], Map<string, Attachment[]>>();

export function attachmentsOf(plugin: Plugin, { folder }: Skill): readonly Attachment[] {
  const known = bySkills.get(plugin.skills) ?? groupBy(readAttachments(plugin), ({ path }) => folderOf(path));
  bySkills.set(plugin.skills, known);
  return known.get(folder) ?? [];
}

const folderOf = (path: string) => path.split('/', 2).join('/');

function* readAttachments({ files, skills }: Plugin): Generator<Attachment> {
  const skillFiles = new Map(skills.map(({ folder, file }) => [folder, file]));
  const hasPrograms = [...files.keys()].some((path) => path.startsWith(`${BIN_FOLDER}/`));
  for (const [path, file] of files) {
    const folder = folderOf(path);
    if ((skillFiles.get(folder) ?? path) === path || NOT_INSTRUCTIONS.test(path.slice(folder.length))) continue;
    const is = path.endsWith('.md') ? 'attachment' : hasPrograms && path.endsWith('.sh') && 'script';
    if (!is) continue;
    const text = textOf(file, LIMITS.definitionBytes);
    if (text || file.size > LIMITS.definitionBytes) yield { path, is, text };
  }
}
