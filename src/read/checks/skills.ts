import { closest, quote } from '../../base/text/words.js';
import { looseFields, SKILL_FIELDS } from '../standard/skill-rules.js';
import type { Check } from './check.js';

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
