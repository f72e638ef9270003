import { parse } from 'yaml';
import { LIMITS } from '../../base/limits.js';
import { oncePer } from '../../base/once.js';
import { lengthFault } from '../../base/text/frontmatter.js';
import { asObject, hasOnlyKeys, isObject, type Json, type JsonObject } from '../../base/text/json.js';
import { parseYamlDocument } from '../../base/text/parse-yaml.js';
import { closest } from '../../base/text/words.js';
import { type Files, lenientTextOf, type PluginFile, tooLargeFault } from '../../base/tree/file.js';
import type { SkillMark } from '../../model/contract/skill-traits.js';
import type { Skill } from '../../model/plugin.js';
import { SKILL_FIELDS } from '../standard/skill-rules.js';

/** One switch of a mark, beside what a skill has in its place. */
export interface MarkSwitch {
  /** Its path in the package, unless it is a field of the frontmatter. */
  file?: string;
  at: string[];
  wanted: boolean;
  found?: Json;
  /** A key that stands where one of `at` is missing, and nearly is it. */
  misspelt?: { written: string; meant: string };
}

export type MarkedSkill = Pick<Skill, 'folder' | 'frontmatter'>;

export function switchesOf({ fields, files: marks = {} }: SkillMark, skill: MarkedSkill, files: Files): MarkSwitch[] {
  const inFiles = Object.entries(marks).flatMap(([path, mark]) => {
    const file = `${skill.folder}/${path}`;
    return leavesOf(parsedMark(mark), markFileOf(files.get(file)).value).map((leaf) => ({ ...leaf, file }));
  });
  return [...leavesOf(fields, skill.frontmatter), ...inFiles];
}

/** True of most skills, and quick to tell: it has only the standard's fields, and no file that a mark could be in. */
export function isUnmarked({ folder, frontmatter }: MarkedSkill, marks: readonly SkillMark[], files: Files): boolean {
  return (
    hasOnlyKeys(frontmatter, SKILL_FIELDS) &&
    marks.every((mark) => Object.keys(mark.files ?? {}).every((path) => !files.has(`${folder}/${path}`)))
  );
}

const parsedMarks = new Map<string, JsonObject>();

function parsedMark(text: string): JsonObject {
  if (!parsedMarks.has(text)) parsedMarks.set(text, parse(text));
  return parsedMarks.get(text) as JsonObject;
}

/** Every target asks, so each file is parsed once. */
const readMarkFile = oncePer((file: PluginFile) => {
  const text = lenientTextOf(file);
  const fault = text === undefined ? `it ${tooLargeFault(LIMITS.parsedFileBytes)}` : lengthFault(text);
  return { value: text === undefined || fault ? {} : salvaged(text), fault };
});

/** What a file beside a skill says, or why it is not read. */
export function markFileOf(file: PluginFile | undefined): { value: Json; fault?: string } {
  return file ? readMarkFile(file) : { value: {} };
}

/** A restriction counts even where another line spoils its file. */
function salvaged(text: string): Json {
  try {
    return parseYamlDocument(text).toJS({ maxAliasCount: LIMITS.yamlAliases });
  } catch {
    return {};
  }
}

function leavesOf(wanted: JsonObject = {}, found: Json | undefined, above: string[] = []): MarkSwitch[] {
  return Object.entries(wanted).flatMap(([key, value]) => {
    const [at, held] = [[...above, key], asObject(found)[key]];
    const written =
      held === undefined ? Object.keys(asObject(found)).find((other) => closest(other, [key])) : undefined;
    const leaves = isObject(value) ? leavesOf(value, held, at) : [{ at, wanted: value === true, found: held }];
    return written ? leaves.map((leaf) => ({ ...leaf, misspelt: { written, meant: key } })) : leaves;
  });
}

/** What the author meant by a switch, although only some clients take `"true"` or `yes`. */
export function meantBy({ found }: MarkSwitch): boolean | undefined {
  const word = typeof found === 'object' ? '' : String(found).trim();
  return /^(?:true|yes|on|1)$/i.test(word) ? true : /^(?:false|no|off|0)$/i.test(word) ? false : undefined;
}
