import { isMap, isScalar, isSeq, type ParsedNode } from 'yaml';
import { type Change, degraded, translated } from '../model/ledger.js';
import type { Skill } from '../model/plugin.js';
import { lengthOf, looseFields, MAX_COMPATIBILITY } from '../read/skill-rules.js';
import { setField, type WrittenField, writtenField } from '../text/frontmatter.js';
import type { Draft } from './draft.js';

/** The skill's text, with each field that this client would stumble over written as a string. */
export function withStringFields({ traits, label }: Draft, skill: Skill, changes: Change[]): string {
  const { strictFields, stringFields = [] } = traits.skills;
  const loose = strictFields ? looseFields(skill.frontmatter).map(([key]) => key) : [];
  const listLike = stringFields.filter((key) => typeof (skill.frontmatter[key] ?? '') !== 'string');
  let { text } = skill;
  for (const key of [...loose, ...listLike]) {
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
