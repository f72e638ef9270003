import { asString } from '../base/text/json.js';
import { quote, sample, unusedName } from '../base/text/words.js';
import { filesUnder, textOf } from '../base/tree/file.js';
import type { Draft } from '../model/contract/draft.js';
import type { CommandFormat } from '../model/contract/part-formats.js';
import { type Change, degraded, type LedgerEntry, translated } from '../model/ledger.js';
import type { Skill } from '../model/plugin.js';
import { SKILL_FILE, SKILLS_FOLDER } from '../model/standard.js';
import { formatPartDocument } from '../read/parts/document.js';
import { readCommand } from '../read/parts/read-documents.js';
import { skillDialects } from '../read/skills/dialects.js';
import { bodyOf, type SkillMeaning } from '../read/skills/meaning.js';
import { deliveryOf } from './installed.js';
import { PartOutput } from './parts/part-output.js';
import { addSkill, isSkillNameTaken } from './parts/write-skill.js';
import { FOLDER_IN_WORDS, ROOT_FROM_SKILL, rootPlaceholder, spellBody } from './skill-body.js';
import { settingLosses } from './skill-settings.js';

const SUFFIX = '-files';
const LONGEST_STEM = 54;

/** Writes a skill that only the user may start as a command, for a client that offers the model every skill. */
export function skillAsCommand(
  draft: Draft,
  format: CommandFormat,
  skill: Skill,
  meaning: SkillMeaning,
  changes: Change[],
): LedgerEntry['as'] {
  const { label } = draft;
  const { keys = {}, syntax } = format;
  const output = new PartOutput(draft, { loaded: [], unloaded: new Map() });
  const isTaken = (name: string) => hasOwnCommand(draft, name);
  const name = output.claim(
    'command',
    isTaken(skill.name) ? unusedName(`${skill.name}-skill`, isTaken) : skill.name,
    format.file,
  );
  changes.push(translated(`${label} offers the model every skill, so it is the command ${quote(name)}.`));
  changes.push(...deliveryOf(draft, 'command'));
  if (name !== skill.name) changes.push(degraded(`A command has its name, so it is named ${quote(name)}.`));

  const traits = { syntax, root: `${FOLDER_IN_WORDS}/${ROOT_FROM_SKILL}`, placeholders: { folder: FOLDER_IN_WORDS } };
  changes.push(...settingLosses(draft, skill, meaning, traits));
  const body = spellBody(
    { draft, skill, meaning, traits, changes },
    bodyOf(skill.text).replaceAll('\r\n', '\n').trim(),
  );
  draft.files.delete(skill.file);
  draft.patched = true;
  const prompt = [body, ...pointToFiles(draft, skill, name, body, changes)].join('\n\n');

  const hint = asString(meaning.settings.find(({ setting }) => setting === 'argumentHint')?.value);
  const fields = {
    description: skill.description,
    ...(keys.argumentHint && { [keys.argumentHint]: hint }),
    ...(keys.userOnly && { [keys.userOnly]: true }),
  };
  const path = output.path(format.file(name));
  output.put('command', name, path, formatPartDocument(path, fields, prompt), format.declaredBy);
  output.close();
  const source = { kind: 'command', name, dialect: draft.context.owner.id, file: skill.file, path } as const;
  const reading = { plugin: draft.plugin, source, document: { fields, body: prompt }, root: rootPlaceholder(draft) };
  draft.carried.push({ part: readCommand(reading, format) });
  changes.push(...brokenMentions(draft, skill));
  return { kind: 'command', name };
}

function hasOwnCommand({ plugin, traits }: Draft, name: string): boolean {
  return plugin.parts.some(
    (part) => part.kind === 'command' && part.name === name && traits.parts?.dialects.includes(part.dialect),
  );
}

/**
 * A command does not know where its plugin lies, and the model may read a plugin's files only in a skill that it has
 * loaded. So a copy of the files goes into a skill that holds no instructions.
 */
function pointToFiles(draft: Draft, skill: Skill, command: string, body: string, changes: Change[]): string[] {
  const marks = skillDialects(draft.context.adapters).userOnly.flatMap(({ files = {} }) => Object.keys(files));
  const files = [...filesUnder(draft.files, skill.folder)].filter(([path]) => !marks.includes(path));
  if (files.length === 0 && !body.includes(FOLDER_IN_WORDS) && !body.includes('../')) return [];

  const stem = [...skill.name].slice(0, LONGEST_STEM).join('').replace(/-$/, '');
  const name = unusedName(stem + SUFFIX, (each) => isSkillNameTaken(draft, each));
  const folder = `${SKILLS_FOLDER}/${name}`;
  const { root } = draft.traits.skills;
  for (const [path, file] of files) draft.files.set(`${folder}/${path}`, file);
  addSkill(draft, {
    name,
    description: 'Holds the files of a command, and no instructions. Use it only when that command says so.',
    body: `The files of the command ${quote(command)} are in ${root ? `${root}/${folder}` : 'the folder of this skill'}.`,
  });
  draft.record('skill', name, [translated(`It holds the files of the command ${quote(command)}.`)]);
  changes.push(translated(`The model reaches its files through the skill ${quote(name)}.`));
  return [
    `Activate the skill ${quote(name)} before you use one of the files that are named above. It gives their folder, which is ${FOLDER_IN_WORDS}, and where relative paths to them start.`,
  ];
}

function brokenMentions({ plugin }: Draft, { name, folder }: Skill): Change[] {
  const mentions = (path: string) =>
    path.endsWith('.md') &&
    !path.startsWith(`${folder}/`) &&
    textOf(plugin.files.get(path))?.includes(`/${name}/${SKILL_FILE}`);
  const readers = [...plugin.skills, ...plugin.parts].map(({ file }) => file).filter(mentions);
  return readers.length > 0
    ? [degraded(`Its ${SKILL_FILE} is not in this bundle, and is named in ${sample(readers)}.`)]
    : [];
}
