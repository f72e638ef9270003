import { oncePer } from '../base/once.js';
import { lineBreakOf } from '../base/text/frontmatter.js';
import { sentenceList } from '../base/text/words.js';
import type { Draft } from '../model/contract/draft.js';
import type { SkillTraits } from '../model/contract/skill-traits.js';
import { type Change, degraded, noted, translated } from '../model/ledger.js';
import { anyOf, placeholdersFor } from '../model/placeholders.js';
import type { Skill } from '../model/plugin.js';
import type { Prompt } from '../model/vocabulary.js';
import { skillDialects } from '../read/skills/dialects.js';
import { promptOf, type SkillMeaning } from '../read/skills/meaning.js';
import { spacedOut, writePrompt } from './parts/write-prompt.js';

export const FOLDER_IN_WORDS = '<skill folder>';

/** Every client tells the model where a skill lies, so a path from there is one that it can follow. */
export const ROOT_FROM_SKILL = '../..';

export interface BodyWriting {
  draft: Draft;
  skill: Skill;
  meaning: SkillMeaning;
  /** Of the client's skills, or of the command that stands in for this one. */
  traits: SkillTraits;
  changes: Change[];
}

/** A skill's body with this client's placeholders. What the client cannot fill in is explained to the model. */
export function spellBody(writing: BodyWriting, written: string): string {
  const body = withPlaceholders(writing, withBreaks(writing, withSyntax(writing, written)));
  const explanation = `${FOLDER_IN_WORDS} is the folder that holds this skill's file.`;
  const isUnexplained = body.includes(FOLDER_IN_WORDS) && !written.includes(FOLDER_IN_WORDS);
  return isUnexplained && !writing.traits.placeholders?.folder
    ? edited(body, (text) => `${text}\n\n${explanation}`)
    : body;
}

/** Changes a text as if it had plain line breaks and no white space at its end. */
function edited(written: string, change: (text: string) => string): string {
  const trimmed = written.trimEnd();
  const plain = trimmed.replaceAll('\r\n', '\n');
  const changed = change(plain);
  return changed === plain ? written : changed.replaceAll('\n', lineBreakOf(written)) + written.slice(trimmed.length);
}

export const rootPlaceholder = ({ context }: Draft) => anyOf(placeholdersFor('root', context.adapters));

/** Most targets start from the same body, so each is parsed once. */
const promptsOf = oncePer((_: SkillMeaning) => new Map<string, Prompt>());

function withSyntax({ draft, skill, meaning, traits, changes }: BodyWriting, body: string): string {
  const { filledIn, userOnly } = meaning;
  const dialects = skillDialects(draft.context.adapters);
  const from = dialects.syntax;
  // What only the user starts always passes through the client's filling in, so its plain text needs guarding too.
  const isAlwaysFilled = traits.syntax && userOnly;
  if (traits.syntax === from) return body;
  if (filledIn.length === 0 && !isAlwaysFilled) {
    // An escape would reach the model whenever it starts the skill itself, which is the usual way.
    const [dollars] = (traits.fillsPlainDollars && /(?<!\\)\$\d+(?!\w)/.exec(body)) || [];
    if (dollars) changes.push(noted(`When the user starts it, ${draft.label} takes its ${dollars} for an argument.`));
    return body;
  }

  const isFilledInPart = traits.fillsOnlyForUser && !userOnly;
  const folders = [dialects.placeholder, rootPlaceholder(draft)];
  const needsFolder = filledIn.some(
    (piece) => piece.is === 'shell' && folders.some((each) => piece.written.match(each)),
  );
  const syntax = { ...traits.syntax, ...((isFilledInPart || needsFolder) && { shell: undefined }) };
  if (isFilledInPart && filledIn.some(({ is }) => is !== 'shell'))
    changes.push(noted(`${draft.label} fills in its arguments only when the user starts it.`));

  return edited(body, (text) => {
    const prompt = promptsOf(meaning).get(text) ?? promptOf(text, meaning, dialects);
    promptsOf(meaning).set(text, prompt);
    const spelled = writePrompt(prompt, { draft, syntax, from, path: skill.file });
    changes.push(...spelled.changes);
    if (spelled.text !== text && spelled.changes.length === 0)
      changes.push(translated(`Its arguments and dollar signs are written in ${draft.label}'s way.`));
    return spelled.text;
  });
}

function withBreaks({ draft, meaning, traits, changes }: BodyWriting, body: string): string {
  // Where the two patterns are one, what is left after the syntax was written is meant as a placeholder.
  const isDone = traits.alwaysBreaks === traits.syntax?.breaks && (meaning.filledIn.length > 0 || meaning.userOnly);
  const broken = traits.alwaysBreaks && !isDone ? body.replace(new RegExp(traits.alwaysBreaks, 'g'), ' ') : body;
  if (broken !== body) changes.push(degraded(spacedOut(draft.label)));
  return broken;
}

function withPlaceholders({ draft, skill, meaning, traits, changes }: BodyWriting, body: string): string {
  const root = traits.root ?? ROOT_FROM_SKILL;
  const rooted = body.includes('${') ? body.replace(rootPlaceholder(draft), () => root) : body;
  if (rooted !== body) changes.push(translated(`Its body names the plugin's folder as ${root}.`));
  if (meaning.placeholders.length === 0) return rooted;

  const { placeholder, values } = skillDialects(draft.context.adapters);
  const own = { folder: traits.root ? `${traits.root}/${skill.folder}` : FOLDER_IN_WORDS, ...traits.placeholders };
  const spelled = (written: string) => own[values.get(written) ?? 'folder'];
  for (const written of meaning.placeholders) {
    const word = spelled(written);
    if (word && word !== written) changes.push(translated(`Its ${written} is written as ${word}.`));
  }
  const unfilled = meaning.placeholders.filter((written) => !spelled(written));
  if (unfilled.length > 0) changes.push(degraded(`${draft.label} does not fill in its ${sentenceList(unfilled)}.`));
  return rooted.replace(placeholder, (written) => spelled(written) ?? written);
}
