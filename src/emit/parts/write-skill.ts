import { quote, slug, unusedName } from '../../base/text/words.js';
import { textFile } from '../../base/tree/file.js';
import type { Draft } from '../../model/contract/draft.js';
import { type Change, degraded, losesBehaviour, standsInFor } from '../../model/ledger.js';
import type { Plugin, Skill } from '../../model/plugin.js';
import { SKILL_FILE, SKILLS_FOLDER } from '../../model/standard.js';
import type { Agent, Command, Rule } from '../../model/vocabulary.js';
import { formatPartDocument } from '../../read/parts/document.js';
import { placeOf } from '../../read/parts/read.js';
import { MAX_DESCRIPTION } from '../../read/standard/skill-rules.js';
import { ROOT_FROM_SKILL } from '../skill-body.js';
import { forUserOnly } from '../skill-start.js';
import type { Fate } from './account.js';
import type { PartOutput } from './part-output.js';
import { writePrompt } from './write-prompt.js';

export interface SkillWriting {
  description: string;
  /** Only the user may invoke it. */
  userOnly?: boolean;
}

/** Writes a part as a skill, for a client that has nothing closer. A real skill keeps its name. */
export function writeSkill(
  output: PartOutput,
  part: Command | Agent | Rule,
  { description, userOnly }: SkillWriting,
): Fate & { name: string } {
  const { draft } = output;
  const { plugin, traits } = draft;
  const isTaken = (name: string) => isSkillNameTaken(draft, name);
  const wanted = slug(part.name, part.kind);
  const name = isTaken(wanted) ? unusedName(`${slug(wanted.slice(0, 50), part.kind)}-${part.kind}`, isTaken) : wanted;

  const { syntax, fillsOnlyForUser, root = ROOT_FROM_SKILL } = traits.skills;
  const { text: body, changes } = writePrompt(part.prompt, {
    draft,
    path: `${SKILLS_FOLDER}/${name}/${SKILL_FILE}`,
    syntax: { ...((userOnly || !fillsOnlyForUser) && syntax), root },
  });
  const summary = [...description].slice(0, MAX_DESCRIPTION).join('');
  const { text } = addSkill(draft, { name, description: summary, body, userOnly }, changes);
  draft.record('skill', name, [standsInFor(part)]);
  changes.push(...limitsOf(draft, part.file, text));
  if (part.kind === 'command' && hasSkill(plugin, wanted)) changes.push(reportClash(draft, part, name));
  return { name, changes, as: { kind: 'skill', name } };
}

/** Adds a skill that the plugin does not have. `losses` gets what it loses by being one. */
export function addSkill(
  draft: Draft,
  { name, description, body, userOnly }: SkillWriting & { name: string; body: string },
  losses: Change[] = [],
): Skill {
  const folder = `${SKILLS_FOLDER}/${name}`;
  const file = `${folder}/${SKILL_FILE}`;
  const frontmatter = { name, description };
  const plain = { name, description, folder, file, frontmatter, text: formatPartDocument(file, frontmatter, body) };
  const changes: Change[] = [];
  const skill = userOnly ? { ...plain, userOnly, text: forUserOnly(draft, plain, plain.text, changes) } : plain;
  losses.push(...changes.filter(losesBehaviour).map((change) => ({ ...change, place: undefined })));
  draft.files.set(file, textFile(skill.text));
  draft.skills.push(skill);
  return skill;
}

export function isSkillNameTaken({ files, plugin }: Draft, name: string): boolean {
  return (
    files.has(`${SKILLS_FOLDER}/${name}/${SKILL_FILE}`) ||
    hasSkill(plugin, name) ||
    plugin.losses.some((lost) => lost.kind === 'skill' && lost.name === name)
  );
}

export function limitsOf({ traits, label }: Draft, file: string, text: string): Change[] {
  const { maxBytes } = traits.skills;
  if (maxBytes === undefined || Buffer.byteLength(text) <= maxBytes) return [];
  const limit = `${maxBytes.toLocaleString('en')} bytes`;
  return [degraded(`${label} cuts a SKILL.md short at ${limit}; move detail into other files.`, { file })];
}

export function hasSkill({ skills }: Plugin, name: string): boolean {
  return skills.some((skill) => skill.name === name);
}

export function reportClash(draft: Draft, command: Command, name: string): Change {
  draft.warnings.push({
    code: 'command-skill-clash',
    place: placeOf(command),
    message: `Command ${quote(command.name)} has the name of a skill, so in ${draft.label} it is ${quote(name)}.`,
  });
  return degraded(`A skill has its name, so it is named ${quote(name)}.`);
}
