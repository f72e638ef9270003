import type { Json, JsonObject } from '../../base/text/json.js';
import type { Mend } from '../../base/text/mend-frontmatter.js';
import type { Shapes } from '../../base/text/shape.js';
import type { Change } from '../ledger.js';
import type { NeutralPart, RuleScope, Tool, ToolArgument } from '../vocabulary.js';
import type { HookFormat } from './hook-format.js';
import type { LanguageServerFormat } from './language-server-format.js';
import type { LooseAgents } from './loose-agents.js';

/** How one client spells the vocabulary. A dialect's formats are read, and a layout's are written. */
export interface PartFormats {
  command?: CommandFormat;
  agent?: AgentFormat;
  hook?: HookFormat;
  rule?: RuleFormat;
  languageServer?: LanguageServerFormat;
  /** How the client treats a skill that stands in for a part. */
  skill?: SkillFormat;
  frontmatter?: FrontmatterFormat;
  /** What the client does to a part that is written for it, if it does not just load it. */
  limit?(part: NeutralPart): Change | undefined;
}

/** How a client reads the frontmatter of the files that are written for it. */
export interface FrontmatterFormat {
  /** It copes with these flaws in this frontmatter, so the file keeps its bytes. */
  forgives?(mends: readonly Mend[], frontmatter: string): boolean;
  /** It ends the frontmatter at the first `---`, even inside a value. */
  endsAtAnyFence?: boolean;
  shapes?: Shapes;
}

export interface SkillFormat {
  invocation?(plugin: string, skill: string): string;
  /** As `skills.userOnly` in the traits, which comes first. */
  userOnly?: { fields?: JsonObject; files?: Readonly<Record<string, string>> };
}

export interface Tools {
  /** The first name is the one to write. `args` names the arguments that clients spell differently. */
  builtIn: Partial<Record<Tool, { names: readonly string[]; args?: Partial<Record<ToolArgument, string>> }>>;
  /** The same tools in a second engine of the client, which runs the same hooks. */
  otherEngine?: Tools['builtIn'];
  mcp: McpNaming;
}

/** An MCP tool is `<prefix><server><separator><tool>`. Without a separator, the name leaves the server out. */
export interface McpNaming {
  prefix: string;
  separator?: string;
  /** What stands for a server that a plugin brings, when that is not just its name. */
  serverName?(plugin: string, server: string): string;
}

export interface PromptSyntax {
  /** Stands for all that the user wrote after the command's name. */
  arguments?: string;
  positions?: Positions;
  shell?: Inclusion & { quotesArguments?: boolean; note: string };
  file?: Inclusion;
  /** Stands for the plugin's folder. */
  root?: string;
  /** Without `root`: where the client usually installs a plugin. */
  usualFolder?(plugin: string): string;
  /** Stands before a `$` that is only text. */
  dollarEscape?: string;
  /** Matches, with no width, each place where a space keeps the client from acting on mere text. */
  breaks?: RegExp;
}

export interface Positions {
  /** Its one group that matches is the number. */
  pattern: RegExp;
  /** The number of the first argument. */
  first: number;
  /** The highest position in a prompt takes all the remaining arguments. */
  lastTakesRest?: boolean;
}

export interface Inclusion {
  /** Its one group that matches is what to include. */
  pattern: RegExp;
  write(text: string): string;
}

interface DocumentFormat {
  /** Where a part goes, from the layout's folder for parts. The ending picks Markdown, TOML or JSON. */
  file(name: string): string;
  syntax: PromptSyntax;
  /** The manifest field whose paths replace the default folder, and what it must list. */
  declaredBy?: { field: string; lists: 'files' | 'folders' };
  /** The frontmatter keys that the client acts on, and the vocabulary has no word for. */
  otherKeys?: readonly string[];
}

export interface CommandFormat extends DocumentFormat {
  /** A name may have `:` for a folder. */
  nested?: boolean;
  /** A skill of the same name hides the command. */
  sharesSkillNames?: boolean;
  /** The frontmatter keys that the client has, beside `description`. */
  keys?: { argumentHint?: string; argumentNames?: string; userOnly?: string; allowedTools?: string };
  tools?: Tools;
}

export interface AgentFormat extends DocumentFormat {
  /** The `name` field is only a label. */
  namedByFile?: boolean;
  /** Names of lowercase letters, digits and hyphens that the client still refuses. */
  refusedNames?: RegExp;
  tools: Tools;
  /** The frontmatter keys that the client has, beside `name`, `description`, `tools` and `model`. */
  keys?: { deniedTools?: string; maxTurns?: string };
  /** The fields that each make an agent read-only. The first is written. */
  readOnly?: readonly JsonObject[];
  /** A `tools` key with no value grants no tool, where other clients grant all. */
  blankGrantsNone?: boolean;
  /** The model names that mean something here. */
  models?: RegExp;
  shortestPrompt?: number;
  /** Why a list of tools may not hold. */
  restrictionCaveat?: string;
  /** Reshapes the fields, for a client whose schema is unlike the usual frontmatter. */
  reshape?(fields: JsonObject): JsonObject;
  loose?: LooseAgents;
}

export interface RuleFormat extends Pick<DocumentFormat, 'syntax' | 'declaredBy'> {
  /** When a file of this dialect applies. Without this, it always does and has no frontmatter. */
  read?(fields: JsonObject): { scope: RuleScope; globs?: string[] };
  /** What a rule asks of the model, where the manifest has it as a setting and not as text. */
  inWords?(field: string, value: Json | undefined, plugin: string): string | undefined;
  /** An import of another file; its one group is the path. */
  imports?: RegExp;
  /** A file for each rule whose scope is one of `scopes`. */
  files?: {
    file(name: string): string;
    scopes: readonly RuleScope[];
    fields?(rule: { description: string; scope: RuleScope; globs: string[] }): JsonObject;
  };
  /** Where other always-on text goes: into one file, or through a session-start hook, in pieces of a limited length. */
  context?: { file: string; caveat?: string; maxBytes?: number } | { hookCharacters: number };
}
