import { unique } from '../../base/lists.js';
import { findFrontmatter } from '../../base/text/frontmatter.js';
import { isObject, type Json, unlessEmpty } from '../../base/text/json.js';
import type { Files } from '../../base/tree/file.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { SkillMark, SkillSetting } from '../../model/contract/skill-traits.js';
import type { Skill } from '../../model/plugin.js';
import type { Prompt, PromptPiece } from '../../model/vocabulary.js';
import { readHooks } from '../parts/read-hooks.js';
import { parsePrompt } from '../parts/read-prompt.js';
import { listedItems } from '../parts/tools.js';
import { type SkillDialects, skillDialects } from './dialects.js';
import { isUnmarked, meantBy, switchesOf } from './marks.js';

/** What a skill asks of a client beyond the standard's name, description and text. */
export interface SkillMeaning {
  /** The model may not start it. */
  userOnly: boolean;
  /** It is none of the user's commands. */
  modelOnly: boolean;
  /** The frontmatter that some client acts on. */
  settings: { setting: SkillSetting | 'other'; key: string; value: Json }[];
  /** One of its hooks can block an action. */
  guards: boolean;
  /** Without this, a `$1` in its body is only text. */
  takesArguments: boolean;
  /** The arguments and shell inclusions in its body. */
  filledIn: Exclude<PromptPiece, string>[];
  /** The placeholders in its body, other than the plugin's folder. */
  placeholders: string[];
}

export type ReadSkill = Pick<Skill, 'folder' | 'frontmatter' | 'text'>;

const cache = new WeakMap<ReadSkill, SkillMeaning>();

export function meaningOf(skill: ReadSkill, files: Files, adapters: readonly Adapter[]): SkillMeaning {
  const meaning = cache.get(skill) ?? readMeaning(skill, files, skillDialects(adapters));
  cache.set(skill, meaning);
  return meaning;
}

export const bodyOf = (text: string) => text.slice(findFrontmatter(text)?.bodyStart ?? 0);

function readMeaning(skill: ReadSkill, files: Files, dialects: SkillDialects): SkillMeaning {
  const hasOneOf = (marks: readonly SkillMark[]) =>
    !isUnmarked(skill, marks, files) &&
    marks.some((mark) => switchesOf(mark, skill, files).some((each) => meantBy(each) === each.wanted));
  const userOnly = hasOneOf(dialects.userOnly);
  const written = Object.entries(skill.frontmatter).flatMap(([key, value = null]) => {
    const setting = dialects.keys.get(key);
    const isSet = typeof value === 'object' ? value && unlessEmpty(value) : value !== false && value !== '';
    return setting && isSet && isInForce(setting, value) ? [{ setting, key, value }] : [];
  });
  const isForked = written.some(({ setting }) => setting === 'fork');
  const settings = written.filter(({ setting }) => setting !== 'agent' || isForked);

  const body = bodyOf(skill.text);
  const takesArguments =
    settings.some(({ setting }) => setting === 'argumentNames' || setting === 'argumentHint') ||
    mentionsArguments(body, dialects, userOnly);
  const prompt = promptOf(body, { settings, takesArguments }, dialects);
  return {
    userOnly,
    modelOnly: hasOneOf(dialects.modelOnly),
    settings,
    guards: settings.some(({ setting, value }) => setting === 'hooks' && canBlock(value, dialects)),
    takesArguments,
    filledIn: prompt.flatMap((piece) => (isText(piece) ? [] : [piece, ...nestedIn(piece)])),
    placeholders: unique(body.match(dialects.placeholder) ?? []),
  };
}

const isText = (piece: PromptPiece) => typeof piece === 'string';

const nestedIn = (piece: Exclude<PromptPiece, string>) =>
  piece.is === 'shell' ? piece.command.filter((inner) => typeof inner !== 'string') : [];

const isInForce = (setting: SkillSetting | 'other', value: Json) =>
  setting === 'fork' ? value === 'fork' : setting !== 'model' || value !== 'inherit';

const CODE = /^[ \t]*(```|~~~)[\s\S]*?^[ \t]*\1|`[^`\n]*`/gm;

/** A skill for the user alone is a command by nature, so there a first or second position in its prose is enough. */
function mentionsArguments(body: string, { syntax }: SkillDialects, userOnly: boolean): boolean {
  if (syntax.arguments && body.includes(syntax.arguments)) return true;
  const prose = userOnly ? parsePrompt(body.replace(CODE, ''), { syntax: { positions: syntax.positions } }) : [];
  return prose.some((piece) => !isText(piece) && piece.is === 'position' && piece.index < 2);
}

/** A body, split at its arguments and shell inclusions. */
export function promptOf(
  body: string,
  { settings, takesArguments }: Pick<SkillMeaning, 'settings' | 'takesArguments'>,
  { syntax }: SkillDialects,
): Prompt {
  const argumentNames = listedItems(settings.find(({ setting }) => setting === 'argumentNames')?.value);
  const { shell, dollarEscape } = syntax;
  return parsePrompt(body, { syntax: takesArguments ? syntax : { shell, dollarEscape }, argumentNames });
}

/** Hooks that cannot be read may be guards. */
function canBlock(hooks: Json, { host }: SkillDialects): boolean {
  if (!host?.hook || !isObject(hooks)) return true;
  const handlers = readHooks({ hooks }, { kind: 'hook', name: '', dialect: host.id, file: '' }, host.hook);
  return handlers.length === 0 || handlers.some((handler) => handler.canBlock);
}
