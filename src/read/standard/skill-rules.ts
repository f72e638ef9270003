import { isObject, type Json, type JsonObject } from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';

export const MAX_DESCRIPTION = 1024;
const MAX_NAME = 64;
export const MAX_COMPATIBILITY = 500;

export const SKILL_FIELDS = ['name', 'description', 'license', 'compatibility', 'metadata', 'allowed-tools'];

/** Agent Skills counts code points, not UTF-16 units. */
export function lengthOf(text: string): number {
  return [...text].length;
}

export function isLegalSkillName(name: string): boolean {
  // The usual name is spared the Unicode classes, which are slow to compile.
  if (/^[a-z\d]+(?:-[a-z\d]+)*$/.test(name)) return name.length <= MAX_NAME;
  const normal = name.normalize('NFKC');
  const hasLegalForm = /^[\p{L}\p{N}]+(?:-[\p{L}\p{N}]+)*$/u.test(normal) && normal === normal.toLowerCase();
  return hasLegalForm && lengthOf(normal) <= MAX_NAME;
}

export function nameFault(name: Json | undefined, folder: string): string | undefined {
  if (name === undefined || name === null) return 'it has no name';
  if (typeof name !== 'string') return 'its name is not a string; put it in quotes';
  if (!isLegalSkillName(name.trim())) {
    return `its name ${quote(name)} is not 1 to ${MAX_NAME} lowercase letters, digits and single hyphens`;
  }
  const matches = name.trim().normalize('NFKC') === folder.normalize('NFKC');
  return matches ? undefined : `its name ${quote(name)} differs from its folder ${quote(folder)}`;
}

export function descriptionFault(description: Json | undefined): string | undefined {
  if (description === undefined || description === null) return 'it has no description';
  if (typeof description !== 'string') return 'its description is not a string; put it in quotes';
  if (description.trim() === '') return 'its description is empty';
  const length = description.length > MAX_DESCRIPTION ? lengthOf(description) : 0;
  return length > MAX_DESCRIPTION ? `its description has ${length} characters, over ${MAX_DESCRIPTION}` : undefined;
}

/** The optional fields that are not as Agent Skills defines them, each with what it should be. */
export function looseFields(fields: JsonObject): [key: string, expected: string][] {
  const { license, compatibility, metadata, 'allowed-tools': tools } = fields;
  const isText = (value: unknown) => typeof value === 'string';
  const isTextMap = isObject(metadata) && Object.values(metadata).every(isText);
  const isShortText = isText(compatibility) && compatibility !== '' && lengthOf(compatibility) <= MAX_COMPATIBILITY;
  const rules: [string, boolean, string][] = [
    ['license', isText(license), 'a string'],
    ['compatibility', isShortText, `a string of 1 to ${MAX_COMPATIBILITY} characters`],
    ['metadata', isTextMap, 'a map whose values are all strings'],
    ['allowed-tools', isText(tools), 'one space-separated string'],
  ];
  return rules.filter(([key, holds]) => key in fields && !holds).map(([key, , expected]) => [key, expected]);
}
