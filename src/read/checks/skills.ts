import { unique, uniqueBy } from '../../base/lists.js';
import { closest, quote } from '../../base/text/words.js';
import { skillDialects } from '../skills/dialects.js';
import { isUnmarked, markFileOf, switchesOf } from '../skills/marks.js';
import { meaningOf } from '../skills/meaning.js';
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

/** A mark that no client reads leaves a skill to the model. */
export const checkSkillMarks: Check = ({ plugin, adapters, findings }) => {
  const dialects = skillDialects(adapters);
  const marks = [...dialects.userOnly, ...dialects.modelOnly];
  for (const skill of plugin.skills) {
    if (isUnmarked(skill, marks, plugin.files)) continue;
    const switches = marks.flatMap((mark) => switchesOf(mark, skill, plugin.files));
    for (const file of unique(switches.flatMap((each) => each.file ?? []))) {
      const { fault } = markFileOf(plugin.files.get(file));
      if (fault) findings.report('file-unreadable', { file }, `${file} is not read: ${fault}.`);
    }
    const read = new Set(switches.flatMap(({ at }) => at));
    for (const { file = skill.file, misspelt } of uniqueBy(switches, (each) => each.misspelt?.written ?? '')) {
      if (!misspelt || read.has(misspelt.written)) continue;
      const message = `In skill ${quote(skill.name)}, no client reads ${quote(misspelt.written)}.`;
      const hint = `Did you mean "${misspelt.meant}"?`;
      findings.report('skill-misspelt-field', { file, at: [misspelt.written] }, message, { hint });
    }
    if (switches.filter(({ found }) => found !== undefined).length < 2) continue;
    const { userOnly, modelOnly } = meaningOf(skill, plugin.files, adapters);
    const message = `Skill ${quote(skill.name)} is kept from both the model and the user, so nobody can start it.`;
    if (userOnly && modelOnly)
      findings.report('skill-marks-disagree', { file: skill.file }, message, { hint: 'Remove one of the two marks.' });
  }
};
