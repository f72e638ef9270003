import { isDeepStrictEqual } from 'node:util';
import { isMap, isScalar, isSeq, type ParsedNode } from 'yaml';
import { parseFrontmatter, setField, type WrittenField, writtenField } from '../base/text/frontmatter.js';
import { quote, sentenceList } from '../base/text/words.js';
import type { Draft } from '../model/contract/draft.js';
import { type Change, degraded, translated } from '../model/ledger.js';
import type { Skill } from '../model/plugin.js';
import { lengthOf, looseFields, MAX_COMPATIBILITY, SKILL_FIELDS } from '../read/standard/skill-rules.js';

/** The skill's text, with each field that this client would stumble over written as a string. */
export function withStringFields({ traits, label }: Draft, skill: Skill, changes: Change[]): string {
  const { strictFields, olderYaml, stringFields = [] } = traits.skills;
  const loose = strictFields ? looseFields(skill.frontmatter).map(([key]) => key) : [];
  const listLike = stringFields.filter((key) => typeof (skill.frontmatter[key] ?? '') !== 'string');
  let { text } = skill;
  for (const key of new Set([...loose, ...listLike, ...(olderYaml ? misreadByOlderYaml(skill) : [])])) {
    const field = writtenField(text, key);
    let value = field && asStrings(key, field);
    if (key === 'compatibility' && typeof value === 'string' && lengthOf(value) > MAX_COMPATIBILITY) {
      value = [...value].slice(0, MAX_COMPATIBILITY).join('');
      changes.push(
        degraded(`Its "compatibility" is cut to the ${MAX_COMPATIBILITY} characters that ${label} takes.`, {
          file: skill.file,
          at: [key],
        }),
      );
    } else {
      changes.push(translated(`Its "${key}" is written with strings only, as ${label} needs.`));
    }
    text = setField(text, key, value || undefined);
  }
  return text;
}

/** The text without the fields for which this client would skip the whole skill. */
export function withoutFatalFields({ traits, label }: Draft, skill: Skill, text: string, changes: Change[]): string {
  const fatal = Object.keys(skill.frontmatter).filter((key) => traits.skills.skipsFor?.(key, skill.frontmatter[key]));
  if (fatal.length > 0)
    changes.push(translated(`It goes without its ${sentenceList(fatal.map(quote))}, or ${label} would skip it.`));
  return fatal.reduce((rest, key) => setField(rest, key, undefined), text);
}

/** The standard's fields with a bare word that YAML 1.1 takes for a date, a number or a switch. */
function misreadByOlderYaml({ frontmatter, text }: Skill): string[] {
  const suspects = SKILL_FIELDS.filter((key) =>
    /"(?:[-+.\d][^"]*|yes|no|on|off)"/i.test(JSON.stringify([frontmatter[key]])),
  );
  const older = suspects.length > 0 ? parseFrontmatter(text, '1.1') : undefined;
  return suspects.filter(
    (key) => !(older && 'fields' in older && isDeepStrictEqual(older.fields[key], frontmatter[key])),
  );
}

function asStrings(key: string, { value, source }: WrittenField): string | Record<string, string> {
  const textOf = (node: ParsedNode | null): string => {
    if (!node) return '';
    if (isScalar(node)) return typeof node.value === 'string' ? node.value : node.value === null ? '' : source(node);
    return JSON.stringify(node.toJSON() ?? source(node));
  };
  if (key === 'metadata') {
    if (isMap(value)) return Object.fromEntries(value.items.map((pair) => [textOf(pair.key), textOf(pair.value)]));
    return textOf(value) === '' ? {} : { value: textOf(value) };
  }
  if (key === 'allowed-tools' && isSeq(value)) return value.items.map(textOf).join(' ');
  return value && !isScalar(value) ? source(value) : textOf(value);
}
