import { groupBy } from '../base/lists.js';
import { findFrontmatter } from '../base/text/frontmatter.js';
import { hasByteOrderMark, textFile } from '../base/tree/file.js';
import type { Draft } from '../model/contract/draft.js';
import { type Change, degraded, dropped, translated } from '../model/ledger.js';
import { anyOf, placeholdersFor } from '../model/placeholders.js';
import { SKILL_FILE, SKILLS_FOLDER } from '../model/standard.js';
import { fitFrontmatter } from './parts/mend-own-files.js';
import { withStringFields } from './skill-fields.js';

export function emitSkills(draft: Draft): void {
  const deeper = deeperSkillFiles(draft);
  const rootPlaceholder = anyOf(placeholdersFor('root', draft.context.adapters));
  const droppedNames = new Set<string>();

  for (const skill of draft.plugin.skills) {
    if (draft.traits.skills.asciiNames && !/^[a-z0-9-]+$/.test(skill.name)) {
      droppedNames.add(skill.name);
      draft.record('skill', skill.name, [
        dropped(`${draft.label} takes only ASCII skill names.`, { file: skill.file, at: ['name'] }),
      ]);
      continue;
    }
    const changes: Change[] = [];
    const withStrings = withStringFields(draft, skill, changes);
    const fitted = fitFrontmatter(draft, skill.file, skill.frontmatter, withStrings, changes);
    const text = withClientRoot(draft, fitted, rootPlaceholder, changes);
    const file = draft.plugin.files.get(skill.file);
    if (text !== skill.text) draft.patched = true;
    if (file && (text !== skill.text || hasByteOrderMark(file, text))) {
      draft.files.set(skill.file, textFile(text, file.executable));
    }
    for (const path of deeper.get(skill.name) ?? []) {
      changes.push(degraded(`${draft.label} also loads ${path} as a skill.`, { file: path }));
    }
    changes.push(...limitsOf(draft, skill.file, text));
    deeper.delete(skill.name);
    draft.skills.push(skill);
    draft.record('skill', skill.name, changes);
  }

  // What is left belongs to no skill of the package, and this client would load it as one.
  const strays = draft.traits.skills.nested === 'anywhere' ? [...deeper.values()].flat() : [];
  for (const path of strays) {
    draft.files.delete(path);
    draft.patched = true;
    draft.record('file', path, [
      dropped(`It is no skill by the standard, and ${draft.label} would load it as one.`, { file: path }),
    ]);
  }
  if (droppedNames.size === 0) return;
  for (const path of draft.files.keys()) {
    const [top, name = ''] = path.split('/');
    if (top === SKILLS_FOLDER && droppedNames.has(name)) draft.files.delete(path);
  }
}

function deeperSkillFiles({ files, traits }: Draft): Map<string, string[]> {
  const isDeeper = (path: string) =>
    path.startsWith(`${SKILLS_FOLDER}/`) && path.endsWith(`/${SKILL_FILE}`) && path.split('/').length > 3;
  return groupBy(traits.skills.nested ? [...files.keys()].filter(isDeeper) : [], (path) => path.split('/')[1] ?? '');
}

/** Gives the body this client's placeholder for the plugin's folder, or else a path from the skill's own. */
function withClientRoot({ layout, traits }: Draft, text: string, placeholder: RegExp, changes: Change[]): string {
  if (layout.whole || !text.includes('${')) return text;
  const root = traits.skills.root ?? '../..';
  const bodyStart = findFrontmatter(text)?.bodyStart ?? 0;
  const rewritten = text.slice(0, bodyStart) + text.slice(bodyStart).replace(placeholder, () => root);
  if (rewritten !== text) changes.push(translated(`Its body names the plugin's folder as ${root}.`));
  return rewritten;
}

export function limitsOf({ traits, label }: Draft, file: string, text: string): Change[] {
  const { maxBytes } = traits.skills;
  if (maxBytes === undefined || Buffer.byteLength(text) <= maxBytes) return [];
  const limit = `${maxBytes.toLocaleString('en')} bytes`;
  return [degraded(`${label} cuts a SKILL.md short at ${limit}; move detail into other files.`, { file })];
}
