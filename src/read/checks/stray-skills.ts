import { SKILL_FILE, SKILLS_FOLDER } from '../../model/standard.js';
import type { Check } from './check.js';

/** Files that look like skills, and that no conforming client finds. */
export const checkStraySkills: Check = ({ plugin, findings }) => {
  const folders = new Set(plugin.skills.map(({ name }) => name));
  for (const file of plugin.files.keys()) {
    if (!/^skills\/(?:.*\/)?skills?\.md(?:\.txt|\.md)?$/i.test(file)) continue;
    const [, folder = '', ...rest] = file.split('/');
    if (folders.has(folder)) continue;
    const isMisnamed = rest.length === 1 && file.startsWith(SKILLS_FOLDER);
    const rule = isMisnamed ? 'the name must be exactly ' : `clients look only at ${SKILLS_FOLDER}/<name>/`;
    const hint = isMisnamed ? `Rename it to ${SKILL_FILE}.` : undefined;
    findings.report('skill-not-discovered', { file }, `${file} is not loaded: ${rule}${SKILL_FILE}.`, { hint });
  }
};
