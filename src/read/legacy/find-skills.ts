import { posix } from 'node:path';
import { groupBy } from '../../base/lists.js';
import { asStrings } from '../../base/text/json.js';
import { pathAndParents } from '../../base/tree/file.js';
import { childPath } from '../../base/tree/tree.js';
import { SKILL_FILE, SKILLS_FOLDER } from '../../model/standard.js';
import type { Conversion } from './conversion.js';
import { isUndescribed, type View } from './views.js';

export interface FoundSkill {
  /** `''` for a `SKILL.md` at the root. */
  folder: string;
  /** The manifests that name it. */
  declaredBy: View[];
}

export function isPortableSkillFolder(folder: string): boolean {
  return posix.dirname(folder) === SKILLS_FOLDER;
}

/** The skills that some client loads, and those under `skills/` that the author left off every list. */
export function findSkills(conversion: Conversion): { found: FoundSkill[]; unlisted: string[] } {
  const { source, views, portable } = conversion.context;
  const folders = new Set<string>();
  for (const path of source.keys())
    if (path.endsWith(`/${SKILL_FILE}`)) folders.add(path.slice(0, -SKILL_FILE.length - 1));
  const outermost = [...folders].filter(
    (folder) => ![...pathAndParents(folder)].slice(1).some((parent) => parent !== SKILLS_FOLDER && folders.has(parent)),
  );
  const under = (location: string) => {
    if (location === '')
      return source.has(SKILL_FILE) ? [''] : outermost.filter((folder) => !/^(?:dev|com)\./.test(folder));
    return folders.has(location) && location !== SKILLS_FOLDER
      ? [location]
      : outermost.filter((folder) => `${folder}/`.startsWith(`${location}/`));
  };

  const declared = new Map<string, View[]>();
  for (const view of views) {
    for (const written of asStrings(conversion.take(view, 'skills'))) {
      const path = conversion.declaredPath(view, 'skills', written)?.replace(/(?:^|\/)SKILL\.md$/, '');
      for (const folder of path === undefined ? [] : under(path))
        declared.set(folder, [...(declared.get(folder) ?? []), view]);
    }
  }

  const inSkills = under(SKILLS_FOLDER);
  // Entries that share a folder and have no manifest each list their own skills.
  const isWholeList = declared.size > 0 && !portable && views.every(({ file }) => !file);
  const byDefault = inSkills.filter((folder) => declared.size === 0 || (!isWholeList && isPortableSkillFolder(folder)));
  const chosen = new Set([...byDefault, ...declared.keys()]);
  if (chosen.size === 0 && !portable) {
    const isProjectSkill = (folder: string) => isUndescribed(views) && /^\.[^/]+\/skills\//.test(folder);
    const takesAll = views.length === 0 || source.has(SKILL_FILE);
    // Projects link one client's folder of skills to another's.
    const realFile = (folder: string) => source.get(childPath(folder, SKILL_FILE))?.diskPath ?? folder;
    const candidates = under('').filter((folder) => takesAll || isProjectSkill(folder));
    for (const [folder = ''] of groupBy(candidates, realFile).values()) chosen.add(folder);
  }
  return {
    found: [...chosen].map((folder) => ({ folder, declaredBy: declared.get(folder) ?? [] })),
    unlisted: inSkills.filter((folder) => !chosen.has(folder)),
  };
}
