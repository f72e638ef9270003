import { posix } from 'node:path';
import { pathMentions } from '../../base/text/links.js';
import { closest, quote } from '../../base/text/words.js';
import { fileAt, insidePath } from '../../base/tree/tree.js';
import { looseFields, SKILL_FIELDS } from '../standard/skill-rules.js';
import type { Check } from './check.js';
import { whyLeftOut } from './server-paths.js';

export const checkSkillFields: Check = ({ plugin, findings }) => {
  for (const { name, file, frontmatter } of plugin.skills) {
    for (const [key, expected] of looseFields(frontmatter)) {
      const message = `In skill ${quote(name)}, "${key}" should be ${expected}; strict clients skip the skill.`;
      findings.report('skill-loose-field', { file, at: [key] }, message);
    }
    const absent = SKILL_FIELDS.filter((key) => !(key in frontmatter));
    for (const key of Object.keys(frontmatter)) {
      const meant = SKILL_FIELDS.includes(key) ? undefined : closest(key, absent);
      if (!meant) continue;
      const message = `In skill ${quote(name)}, ${quote(key)} is not a standard field.`;
      findings.report('skill-misspelt-field', { file, at: [key] }, message, { hint: `Did you mean "${meant}"?` });
    }
  }
};

/** A file that a skill points at must ship. */
export const checkSkillLinks: Check = ({ plugin, tree, findings }) => {
  if (![...plugin.leftOut.values()].some((reason) => ['ignored', 'unlisted', 'excluded'].includes(reason))) return;
  for (const { name, folder, file, text } of plugin.skills) {
    const reported = new Set<string>();
    for (const { path: written, offset } of pathMentions(text)) {
      const isFromRoot = /ROOT\}$/.test(text.slice(Math.max(0, offset - 5), offset));
      const path = insidePath(isFromRoot ? `.${written}` : posix.join(folder, written));
      const leftOut = path && !reported.has(path) && !/(?:^|\/)\.env/.test(path) && whyLeftOut(plugin, path);
      if (!leftOut || !fileAt(tree, path)) continue;
      reported.add(path);
      const message = `Skill ${quote(name)} refers to ${path}, ${leftOut.clause}.`;
      findings.report('file-left-out', { file, offset }, message, { hint: leftOut.hint });
    }
  }
};
