import { unique } from '../../base/lists.js';
import { escapeRegExp } from '../../base/text/words.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { HookFormat } from '../../model/contract/hook-format.js';
import type { PromptSyntax } from '../../model/contract/part-formats.js';
import type { SkillMark, SkillSetting, SkillTraits, SkillValue } from '../../model/contract/skill-traits.js';
import { DATA_PLACEHOLDER } from '../../model/standard.js';

/** All that any client reads in a skill. A skill does not say whom it is written for, so every spelling counts. */
export interface SkillDialects {
  all: SkillTraits[];
  userOnly: SkillMark[];
  modelOnly: SkillMark[];
  /** What each frontmatter key sets. */
  keys: Map<string, SkillSetting | 'other'>;
  values: Map<string, SkillValue>;
  /** Matches the keys of `values`. */
  placeholder: RegExp;
  /** Clients spell arguments alike and count them differently, so the first client that has them decides. */
  syntax: PromptSyntax;
  /** The client that runs a skill's hooks. */
  host?: { id: string; hook?: HookFormat };
}

const cache = new WeakMap<readonly Adapter[], SkillDialects>();

export function skillDialects(adapters: readonly Adapter[]): SkillDialects {
  const dialects = cache.get(adapters) ?? gather(adapters);
  cache.set(adapters, dialects);
  return dialects;
}

function gather(adapters: readonly Adapter[]): SkillDialects {
  const traitsOf = ({ layouts }: Adapter) => layouts.map(({ traits }) => traits.skills);
  const all = unique(adapters.flatMap(traitsOf));
  const byWord = <Meaning>(words: Partial<Record<string, string>> = {}) =>
    Object.entries(words).map(([meaning, word]) => [word, meaning] as [string, Meaning]);

  const others = all.flatMap(({ otherKeys = [] }) => otherKeys.map((key) => [key, 'other'] as const));
  const aliases = all.flatMap(({ userOnlyAliases = [] }) =>
    userOnlyAliases.map((key) => ({ fields: { [key]: true } })),
  );
  const values = new Map(all.flatMap(({ placeholders }) => byWord<SkillValue>(placeholders)));
  values.set(DATA_PLACEHOLDER, 'data');
  const host = adapters.find((adapter) => traitsOf(adapter).some(({ keys }) => keys?.hooks));
  return {
    all,
    userOnly: [...unique(all.flatMap(({ userOnly }) => userOnly ?? [])), ...aliases],
    modelOnly: unique(all.flatMap(({ modelOnly }) => modelOnly ?? [])),
    keys: new Map<string, SkillSetting | 'other'>([
      ...others,
      ...all.flatMap(({ keys }) => byWord<SkillSetting>(keys)),
    ]),
    values,
    placeholder: new RegExp([...values.keys()].map(placeholderPattern).join('|'), 'g'),
    syntax: all.find(({ syntax }) => syntax)?.syntax ?? {},
    host: host && { id: host.id, hook: host.dialect?.formats?.hook },
  };
}

/** A name in bare braces is also code, as in `${name}`, `{{name}}` and `<a b={name}>`. */
function placeholderPattern(word: string): string {
  const plain = escapeRegExp(word);
  return word.startsWith('{') ? `(?<![\${=])${plain}|(?<==)${plain}(?=/)` : plain;
}
