import { setField } from '../base/text/frontmatter.js';
import { asText } from '../base/text/json.js';
import { quote, sample, sentenceList } from '../base/text/words.js';
import type { Draft } from '../model/contract/draft.js';
import type { SkillTraits } from '../model/contract/skill-traits.js';
import { type Change, degraded, noted } from '../model/ledger.js';
import type { Skill } from '../model/plugin.js';
import { listedItems, readTool } from '../read/parts/tools.js';
import { skillDialects } from '../read/skills/dialects.js';
import type { SkillMeaning } from '../read/skills/meaning.js';

type WrittenSetting = SkillMeaning['settings'][number];

const isRead = ({ keys = {}, otherKeys = [] }: SkillTraits, { setting, key }: WrittenSetting) =>
  setting === 'other' ? otherKeys.includes(key) : keys[setting] === key;

/** What a skill loses of its frontmatter in a client with these traits. */
export function settingLosses(
  draft: Draft,
  skill: Skill,
  meaning: SkillMeaning,
  traits = draft.traits.skills,
): Change[] {
  const { label } = draft;
  const unread = meaning.settings.filter((setting) => !isRead(traits, setting));

  const losses = unread.flatMap(({ setting, key }): Change | [] => {
    const lost = (reason: string, widens = false) => ({ ...degraded(reason, { file: skill.file, at: [key] }), widens });
    if (setting === 'hooks')
      return lost(`${label} does not run its hooks${meaning.guards ? ', so they block nothing' : ''}.`, meaning.guards);
    if (setting === 'deniedTools') return lost(`${label} does not take away the tools in its ${quote(key)}.`, true);
    if (setting === 'allowedTools') return noted(`Its tools are not approved in advance in ${label}.`);
    if (setting === 'model') return noted(`${label} does not switch to its model.`);
    if (setting !== 'fork') return [];
    const agent = unread.find((other) => other.setting === 'agent')?.value;
    const subagent = agent === undefined ? 'a subagent' : `the agent ${quote(asText(agent))}`;
    return lost(`${label} runs it in the main conversation, not in ${subagent}.`);
  });
  for (const { setting } of meaning.settings.filter((each) => isRead(traits, each))) {
    const limit = setting !== 'other' && traits.partly?.[setting];
    if (limit) losses.push(noted(limit));
  }
  const tuning = unread.filter(({ setting }) => setting === 'other').map(({ key }) => quote(key));
  if (tuning.length > 0) losses.push(noted(`${label} does not read its ${sentenceList(tuning)}.`));
  return losses;
}

/** Clients share keys and not names. A name counts as foreign when only another client with that key knows it. */
export function withoutForeignNames(draft: Draft, meaning: SkillMeaning, written: string, changes: Change[]): string {
  const { label, plugin, context } = draft;
  const traits = draft.traits.skills;
  let text = written;
  for (const each of meaning.settings.filter((setting) => isRead(traits, setting))) {
    const readers = skillDialects(context.adapters).all.filter((other) => isRead(other, each));
    const isForeign = (knows: (reader: SkillTraits) => unknown) => !knows(traits) && readers.some(knows);
    const isUnapproved = (item: string) =>
      traits.unmatchedGrants?.test(item) || isForeign(({ tools }) => tools && readTool(item, tools, plugin).tools[0]);

    const tools = each.setting === 'allowedTools' ? listedItems(each.value).filter(isUnapproved) : [];
    if (tools.length > 0) changes.push(noted(`${label} does not approve ${sample(tools)} in advance.`));
    if (each.setting === 'model' && isForeign(({ models }) => models?.test(asText(each.value)))) {
      changes.push(noted(`Its model ${quote(asText(each.value))} is another client's, so it is left out.`));
      text = setField(text, each.key, undefined);
    }
  }
  return text;
}
