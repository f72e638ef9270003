import { groupBy } from '../base/lists.js';
import { quote, sample, sentenceList } from '../base/text/words.js';
import { hasByteOrderMark, textFile } from '../base/tree/file.js';
import type { Draft } from '../model/contract/draft.js';
import type { Place } from '../model/diagnostics/diagnostic.js';
import { type Change, cosmeticLoss, degraded, dropped, type LedgerEntry } from '../model/ledger.js';
import type { Skill } from '../model/plugin.js';
import { SKILL_FILE, SKILLS_FOLDER } from '../model/standard.js';
import { bodyOf, meaningOf, type SkillMeaning } from '../read/skills/meaning.js';
import { fitFrontmatter } from './parts/mend-own-files.js';
import { limitsOf } from './parts/write-skill.js';
import { withClientNames } from './references/skills.js';
import { spellBody } from './skill-body.js';
import { skillAsCommand } from './skill-command.js';
import { withoutFatalFields, withStringFields } from './skill-fields.js';
import { settingLosses, withoutForeignNames } from './skill-settings.js';
import { forModelOnly, forUserOnly, userOnlyMark } from './skill-start.js';

export function emitSkills(draft: Draft): void {
  const { nested } = draft.traits.skills;
  const deeper = deeperSkillFiles(draft);
  const droppedNames = new Set<string>();

  for (const skill of draft.plugin.skills) {
    if (draft.layout.whole) storeSkill(draft, skill);
    else if (leaveOut(draft, skill)) droppedNames.add(skill.name);
    else emitSkill(draft, skill, (nested !== 'outside-skills' && deeper.get(skill.name)) || []);
    if (!droppedNames.has(skill.name)) deeper.delete(skill.name);
  }
  warnOfLostRestrictions(draft);

  // What is left belongs to no skill of the package, and this client would load it as one.
  const strays = nested === 'inside-skills' ? [] : [...deeper.values()].flat();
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

/** The portable package holds every skill as written, and promises no more than the standard does. */
function storeSkill(draft: Draft, skill: Skill): void {
  const { plugin, context } = draft;
  const { userOnly, modelOnly, settings, filledIn, placeholders } = meaningOf(skill, plugin.files, context.adapters);
  const extras = [
    ...(userOnly || modelOnly ? ['who may start it'] : []),
    ...settings.map(({ key }) => `its ${quote(key)}`),
    ...(filledIn.length + placeholders.length > 0 ? ['its placeholders'] : []),
  ];
  putSkill(draft, skill, skill.text);
  draft.skills.push(skill);
  const entry: LedgerEntry = { kind: 'skill', name: skill.name, outcome: 'kept' };
  const reason = `Stored as written. A conforming client may ignore ${sentenceList(extras)}.`;
  draft.ledger.push(extras.length > 0 ? { ...entry, reason } : entry);
}

/** Records why the client does not get the skill, if it does not. */
function leaveOut(draft: Draft, { name, file }: Skill): boolean {
  if (draft.override.omit?.some((item) => item === 'skill' || item === `skill:${name}`)) {
    draft.ledger.push(cosmeticLoss('skill', name, 'The settings omit it for this target.'));
    draft.patched = true;
    return true;
  }
  if (!draft.traits.skills.asciiNames || /^[a-z0-9-]+$/.test(name)) return false;
  draft.record('skill', name, [dropped(`${draft.label} takes only ASCII skill names.`, { file, at: ['name'] })]);
  return true;
}

function emitSkill(draft: Draft, written: Skill, deeperFiles: readonly string[]): void {
  const { plugin, traits, context, label } = draft;
  const changes = deeperFiles.map((file) => degraded(`${label} also loads ${file} as a skill.`, { file }));
  const skill = withClientNames(draft, written, changes);
  const meaning = meaningOf(skill, plugin.files, context.adapters);
  const command = meaning.userOnly && !userOnlyMark(traits) ? traits.parts?.formats?.command : undefined;
  const as = command && skillAsCommand(draft, command, skill, meaning, changes);
  if (!as) {
    const text = inClientsForm(draft, skill, meaning, changes);
    putSkill(draft, skill, text);
    changes.push(...limitsOf(draft, skill.file, text));
    draft.skills.push(meaning.userOnly ? { ...skill, userOnly: true } : skill);
  }
  const placed = changes.map((change) => ({ ...change, place: change.place ?? { file: skill.file } }));
  draft.record('skill', skill.name, placed, as);
}

function inClientsForm(draft: Draft, skill: Skill, meaning: SkillMeaning, changes: Change[]): string {
  let text = withStringFields(draft, skill, changes);
  if (meaning.userOnly) text = forUserOnly(draft, skill, text, changes);
  if (meaning.modelOnly) text = forModelOnly(draft, skill, text, changes);
  text = withoutForeignNames(draft, meaning, text, changes);
  text = withoutFatalFields(draft, skill, text, changes);
  text = fitFrontmatter(draft, skill.file, skill.frontmatter, text, changes);
  changes.push(...settingLosses(draft, skill, meaning));
  const body = bodyOf(text);
  const spelled = spellBody({ draft, skill, meaning, traits: draft.traits.skills, changes }, body);
  return text.slice(0, text.length - body.length) + spelled;
}

function putSkill(draft: Draft, { file: path, text: written }: Skill, text: string): void {
  const file = draft.plugin.files.get(path);
  const isChanged = text !== written;
  if (isChanged) draft.patched = true;
  if (file && (isChanged || hasByteOrderMark(file, text))) draft.files.set(path, textFile(text, file.executable));
}

function warnOfLostRestrictions({ losses, warnings, label, context }: Draft): void {
  const widenings = losses.filter(({ kind, widens }) => kind === 'skill' && widens);
  for (const [reason, group] of groupBy(widenings, (loss) => loss.reason)) {
    const [{ name, place }] = group;
    const names = sample(group.map((loss) => quote(loss.name)));
    warnings.push({
      code: 'skill-restriction-lost',
      place: place as Place,
      message: `In ${label}, ${group.length > 1 ? `each of the skills ${names}` : `the skill ${names}`} loses a restriction. ${reason}`,
      hint: `Tell its users, or leave it out with "omit": [${quote(`skill:${name}`)}] under overrides.${context.owner.id}.`,
    });
  }
}
