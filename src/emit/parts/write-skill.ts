import { quote, slug, unusedName } from '../../base/text/words.js';
import { textFile } from '../../base/tree/file.js';
import type { Draft } from '../../model/contract/draft.js';
import { type Change, degraded, translated } from '../../model/ledger.js';
import type { Plugin } from '../../model/plugin.js';
import { SKILL_FILE, SKILLS_FOLDER } from '../../model/standard.js';
import type { Agent, Command, Rule } from '../../model/vocabulary.js';
import { formatPartDocument } from '../../read/parts/document.js';
import { placeOf } from '../../read/parts/read.js';
import { MAX_DESCRIPTION } from '../../read/standard/skill-rules.js';
import { limitsOf } from '../skills.js';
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
  const { draft, formats } = output;
  const { plugin, traits, files, label } = draft;
  const isTaken = (name: string) =>
    files.has(`${SKILLS_FOLDER}/${name}/${SKILL_FILE}`) ||
    hasSkill(plugin, name) ||
    plugin.losses.some((lost) => lost.kind === 'skill' && lost.name === name);
  const wanted = slug(part.name, part.kind);
  const name = isTaken(wanted) ? unusedName(`${slug(wanted.slice(0, 50), part.kind)}-${part.kind}`, isTaken) : wanted;
  const folder = `${SKILLS_FOLDER}/${name}`;
  const file = `${folder}/${SKILL_FILE}`;

  const { text: body, changes } = writePrompt(part.prompt, {
    draft,
    path: file,
    syntax: { root: traits.skills.root ?? '../..' },
  });
  const hiding = userOnly ? formats.skill?.userOnly : undefined;
  if (userOnly && !hiding) changes.push(degraded(`${label} also lets the model pick it.`));
  const summary = [...description].slice(0, MAX_DESCRIPTION).join('');
  const frontmatter = { name, description: summary, ...hiding?.fields };
  const text = formatPartDocument(file, frontmatter, body);

  files.set(file, textFile(text));
  for (const [path, content] of Object.entries(hiding?.files ?? {})) files.set(`${folder}/${path}`, textFile(content));
  draft.skills.push({ name, description: summary, folder, file, frontmatter, text });
  draft.record('skill', name, [translated(`It is made from the ${part.kind} ${quote(part.name)}.`)]);
  changes.push(...limitsOf(draft, part.file, text));
  if (part.kind === 'command' && hasSkill(plugin, wanted)) changes.push(reportClash(draft, part, name));
  return { name, changes, as: { kind: 'skill', name } };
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
