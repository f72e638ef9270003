import { parseFrontmatter } from '../../base/text/frontmatter.js';
import { quote } from '../../base/text/words.js';
import type { PluginFile } from '../../base/tree/file.js';
import type { Code } from '../../model/diagnostics/codes.js';
import type { Place } from '../../model/diagnostics/diagnostic.js';
import { dropped, type LedgerEntry, ledgerEntry } from '../../model/ledger.js';
import type { Skill } from '../../model/plugin.js';
import { SKILL_FILE, SKILLS_FOLDER } from '../../model/standard.js';
import { type Reading, reportWrongKind } from '../document.js';
import { readPromptText } from '../prompt-text.js';
import { descriptionFault, nameFault } from './skill-rules.js';

/** `skipped` has the folders of the skills that a conforming client skips. */
export function readSkills(reading: Reading, losses: LedgerEntry[], isExcluded: (path: string) => boolean) {
  const { tree } = reading;
  const location = tree.entry(SKILLS_FOLDER);
  if (location.kind !== 'folder' && location.kind !== 'missing') {
    reportWrongKind(reading, SKILLS_FOLDER, location, 'Clients load no skills.');
    losses.push(ledgerEntry('file', SKILLS_FOLDER, [dropped('It is not a folder inside the plugin.')]));
    return { skills: [], skipped: [SKILLS_FOLDER] };
  }
  const skills: Skill[] = [];
  const skipped: string[] = [];
  for (const name of tree.list(SKILLS_FOLDER)) {
    if (isExcluded(`${SKILLS_FOLDER}/${name}/${SKILL_FILE}`)) continue;
    const skill = readSkill(reading, name);
    if (typeof skill === 'object') skills.push(skill);
    if (typeof skill === 'string') {
      skipped.push(`${SKILLS_FOLDER}/${name}`);
      losses.push(ledgerEntry('skill', name, [dropped(`It is invalid: ${skill}.`)]));
    }
  }
  return { skills, skipped };
}

/** The skill, why it is skipped, or `undefined` when the folder holds none. */
function readSkill(reading: Reading, name: string): Skill | string | undefined {
  const folder = `${SKILLS_FOLDER}/${name}`;
  const file = `${folder}/${SKILL_FILE}`;
  const consequence = 'The skill is skipped.';
  const entry = reading.tree.entry(file);
  if (entry.kind === 'missing') return undefined;
  if (entry.kind !== 'file') {
    const culprit = reading.tree.entry(folder).kind === 'refused' ? folder : file;
    reportWrongKind(reading, culprit, entry, consequence);
    return `${culprit} is not a real file or folder inside the plugin`;
  }
  const read = readSkillFile(entry.file);
  if ('fault' in read) {
    reading.findings.report('file-unreadable', { file }, `${file} ${read.fault}. ${consequence}`);
    return `${file} cannot be read as text`;
  }

  const skip = (code: Code, place: Omit<Place, 'file'>, cause: string) => {
    reading.findings.report(code, { file, ...place }, `Skill ${quote(name)} is skipped: ${cause}.`);
    return cause;
  };
  const { text, parsed } = read;
  if ('fault' in parsed) {
    const { offset, cause } = parsed.fault;
    return skip('skill-frontmatter', { offset }, `its frontmatter is not valid YAML (${cause})`);
  }
  const { fields } = parsed;
  const [badName, badDescription] = [nameFault(fields.name, name), descriptionFault(fields.description)];
  if (badName) skip('skill-name', { at: ['name'] }, badName);
  if (badDescription) skip('skill-description', { at: ['description'] }, badDescription);
  const description = fields.description as string;
  return badName ?? badDescription ?? { name, description, folder, file, frontmatter: fields, text };
}

type SkillFile = { text: string; parsed: ReturnType<typeof parseFrontmatter> } | { fault: string };

const skillFiles = new WeakMap<PluginFile, SkillFile>();

/** Parsing YAML is most of the time that a large plugin takes, so each file is parsed once. */
export function readSkillFile(file: PluginFile): SkillFile {
  let result = skillFiles.get(file);
  if (!result) {
    const read = readPromptText(file);
    result = 'text' in read ? { text: read.text, parsed: parseFrontmatter(read.text) } : read;
    skillFiles.set(file, result);
  }
  return result;
}
