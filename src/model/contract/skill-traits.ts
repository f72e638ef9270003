import type { Json, JsonObject } from '../../base/text/json.js';
import type { PromptSyntax, Tools } from './part-formats.js';

/** How one of a client's loaders treats skills. */
export interface SkillTraits {
  /** Skips a skill whose optional fields are not the strings that the standard asks for. */
  strictFields?: boolean;
  /** Skips a skill whose frontmatter has this field. */
  skipsFor?(key: string, value: Json | undefined): boolean;
  /** Frontmatter keys that must be strings although YAML reads `[x]` as a list. */
  stringFields?: readonly string[];
  /** Reads YAML 1.1, where a bare `2026-01-05` is a date and `no` is false. */
  olderYaml?: boolean;
  asciiNames?: boolean;
  /** Also loads a `SKILL.md` found deeper: anywhere under `skills/`, only inside a loaded skill, or only outside one. */
  nested?: 'anywhere' | 'inside-skills' | 'outside-skills';
  /** How a skill's body names the plugin's folder, if it can. */
  root?: string;
  /** The client cuts a `SKILL.md` short past this size. */
  maxBytes?: number;

  /** What keeps the model from starting a skill. */
  userOnly?: SkillMark;
  /** More frontmatter keys that it takes for that mark. */
  userOnlyAliases?: readonly string[];
  /** What keeps a skill off the user's list of commands. */
  modelOnly?: SkillMark;
  /** The frontmatter keys that the client acts on. */
  keys?: Partial<Record<SkillSetting, string>>;
  /** More of them, which only tune a skill. */
  otherKeys?: readonly string[];
  /** The names that it knows in a list of tools, and for a model. */
  tools?: Tools;
  models?: RegExp;
  /** Matches an item of the allowed tools whose name the client knows, and whose pattern it does not. */
  unmatchedGrants?: RegExp;
  /** Where it acts on a key or a mark only in part, a sentence that says how far. */
  partly?: Partial<Record<SkillSetting | 'modelOnly', string>>;
  /** Its placeholders in a skill's body. */
  placeholders?: Partial<Record<SkillValue, string>>;
  /** How it fills in arguments and the output of shell commands. */
  syntax?: PromptSyntax;
  /** It does so only when the user starts the skill. The model gets the text as written. */
  fillsOnlyForUser?: boolean;
  /** As `syntax.breaks`, for text that it acts on even in a skill that takes no arguments, whoever starts it. */
  alwaysBreaks?: RegExp;
  /** It then takes `$20` for a position even in a skill that has no other, and when there is no such argument. */
  fillsPlainDollars?: boolean;
}

/** What marks a skill: fields of its frontmatter, or YAML files in its folder that say at least this much. */
export interface SkillMark {
  fields?: JsonObject;
  files?: Readonly<Record<string, string>>;
  /** Or else what the layout does for such a skill, as a sentence. */
  byLayout?: string;
}

/** `fork` and `agent` run the skill in a subagent. */
export type SkillSetting =
  'hooks' | 'fork' | 'agent' | 'allowedTools' | 'deniedTools' | 'model' | 'argumentNames' | 'argumentHint';

/** The skill's own folder, the plugin's data folder, the user's project, and the session's id. */
export type SkillValue = 'folder' | 'data' | 'project' | 'session';
