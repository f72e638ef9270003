import { isMap, parseDocument } from 'yaml';
import { setField } from '../base/text/frontmatter.js';
import { parseYamlDocument } from '../base/text/parse-yaml.js';
import { quote } from '../base/text/words.js';
import { textFile, textOf } from '../base/tree/file.js';
import type { Draft } from '../model/contract/draft.js';
import type { SkillMark } from '../model/contract/skill-traits.js';
import type { Traits } from '../model/contract/traits.js';
import { type Change, degraded, noted, translated } from '../model/ledger.js';
import type { Skill } from '../model/plugin.js';
import { overlayFolder } from '../model/settings.js';
import { type MarkSwitch, markFileOf, meantBy, switchesOf } from '../read/skills/marks.js';
import { lengthOf, MAX_DESCRIPTION } from '../read/standard/skill-rules.js';

const ON_REQUEST = 'Use this only when the user asks for it by name.';

export const userOnlyMark = ({ skills, parts }: Traits): SkillMark | undefined =>
  skills.userOnly ?? parts?.formats?.skill?.userOnly;

/** The text of a skill that only the user may start. A client that cannot hold it to that is asked to. */
export function forUserOnly(draft: Draft, skill: Skill, text: string, changes: Change[]): string {
  const mark = userOnlyMark(draft.traits);
  if (mark) return withMark(draft, skill, text, mark, changes);
  const reason = `Only the user may start it, and ${draft.label} also lets the model pick it.`;
  changes.push({ ...degraded(reason, { file: skill.file }), widens: true });
  const description = `${ON_REQUEST} ${skill.description}`;
  if (skill.description.startsWith(ON_REQUEST) || lengthOf(description) > MAX_DESCRIPTION) return text;
  changes.push(translated('Its description asks the model to wait for the user.'));
  return setField(text, 'description', description);
}

export function forModelOnly(draft: Draft, skill: Skill, text: string, changes: Change[]): string {
  const { modelOnly: mark, partly } = draft.traits.skills;
  if (partly?.modelOnly) changes.push(noted(partly.modelOnly));
  if (mark) return withMark(draft, skill, text, mark, changes);
  changes.push(noted(`It is meant for the model alone, and ${draft.label} does not hide it from the user.`));
  return text;
}

function withMark(draft: Draft, skill: Skill, written: string, mark: SkillMark, changes: Change[]): string {
  if (mark.byLayout) changes.push(translated(mark.byLayout));
  let text = written;
  for (const each of switchesOf(mark, skill, draft.files)) {
    const { file, at, wanted, found } = each;
    if (meantBy(each) === !wanted) warnOfDisagreement(draft, skill, each);
    if (file ? !setInFile(draft, file, each, changes) : found === wanted) continue;
    if (!file) text = setField(text, at.join('.'), wanted);
    const where = file?.slice(skill.folder.length + 1) ?? 'frontmatter';
    changes.push(
      translated(`Its ${where} says ${at.join('.')}: ${wanted}, which is how ${draft.label} is told who may start it.`),
    );
  }
  return text;
}

/** Keeps all else that the file says, and tells whether it had to change. */
function setInFile(draft: Draft, file: string, { at, wanted, found }: MarkSwitch, changes: Change[]): boolean {
  const present = draft.files.get(file);
  const text = markFileOf(present).fault ? undefined : present ? textOf(present) : '';
  let document = parseYamlDocument(text ?? '');
  if (text === undefined || document.errors.length > 0) {
    changes.push(noted(`${file} is no valid YAML, so it is replaced.`));
    document = parseDocument('');
  } else if (found === wanted) return false;

  const blocked = at.findIndex((_, depth) => !isMap(document.getIn(at.slice(0, depth), true)));
  if (blocked >= 0) document.setIn(at.slice(0, blocked), document.createNode({}));
  document.setIn(at, wanted);
  draft.files.set(file, textFile(document.toString({ lineWidth: 0, collectionStyle: 'block' })));
  draft.patched = true;
  return true;
}

function warnOfDisagreement({ warnings, label, context }: Draft, skill: Skill, { file, at, wanted }: MarkSwitch): void {
  warnings.push({
    code: 'skill-marks-disagree',
    place: file ? { file } : { file: skill.file, at },
    message: `Skill ${quote(skill.name)} says ${at.join('.')}: ${!wanted}, and the opposite in another client's words. ${label} gets the stricter.`,
    hint: `Make them agree, or give ${label} its own version in ${overlayFolder(context.owner.id)}/${skill.folder}/.`,
  });
}
