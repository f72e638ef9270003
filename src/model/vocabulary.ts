import type { JsonObject, JsonPath } from '../base/text/json.js';
import type { Part } from './plugin.js';

/** What a built-in tool does, whatever a client calls it. */
export type Tool =
  | 'shell'
  | 'read'
  | 'write'
  | 'edit'
  | 'glob'
  | 'grep'
  | 'list'
  | 'fetch'
  | 'search'
  | 'todo'
  | 'agent'
  | 'skill'
  | 'question'
  | 'notebook';

/** What an argument of a tool holds. A `patch` is several writes and edits in one text. */
export type ToolArgument =
  'command' | 'path' | 'content' | 'old' | 'new' | 'patch' | 'folder' | 'url' | 'agent' | 'skill';

export type HookEvent =
  'session-start' | 'session-end' | 'prompt' | 'before-tool' | 'after-tool' | 'stop' | 'subagent-stop' | 'compact';

/** One entry in a list of tools. With neither `tools` nor `mcp`, only its own client knows it. */
export interface ToolReference {
  written: string;
  tools: Tool[];
  mcp?: McpTool;
  /** It covers only some uses of the tool, such as one shell command. */
  scoped: boolean;
}

/** Without `tool`, every tool of the server. `own` marks a server of this plugin. */
export interface McpTool {
  server: string;
  tool?: string;
  own: boolean;
}

/** A prompt, split so that its text is never mistaken for a placeholder again. Positions count from 0. */
export type Prompt = readonly PromptPiece[];
export type PromptPiece =
  | string
  | { is: 'root' }
  | { is: 'arguments' }
  | { is: 'position'; index: number; written: string }
  | { is: 'file'; path: string }
  | { is: 'shell'; command: Prompt; written: string };

interface Named {
  /** Its name in a ledger. */
  name: string;
  /** Its name in its own client, where an earlier dialect has named the same file otherwise. */
  ownName?: string;
  /** The target whose dialect it is written in. */
  dialect: string;
  /** Its path in the package. */
  file: string;
  source: Part;
  /** Its fields that the vocabulary has no word for. */
  otherFields: string[];
  /** Those of them that change how it behaves in its own client. */
  activeFields: string[];
}

interface Written extends Named {
  document: PartDocument;
}

export interface Command extends Written {
  kind: 'command';
  description?: string;
  argumentHint?: string;
  /** Only the user may invoke it. */
  userOnly: boolean;
  /** The tools that it may use without asking. */
  allowedTools: ToolReference[];
  /** The shell commands that run when it is invoked, as written. */
  shellInclusions: string[];
  prompt: Prompt;
}

export interface Agent extends Written {
  kind: 'agent';
  description?: string;
  /** Missing when the agent is unrestricted. */
  tools?: ToolReference[];
  deniedTools: ToolReference[];
  readOnly: boolean;
  model?: string;
  maxTurns?: number;
  prompt: Prompt;
}

/** When a rule reaches the model: always, with matching files, when the model wants it, or when the user does. */
export type RuleScope = 'always' | 'files' | 'relevant' | 'manual';

export interface Rule extends Written {
  kind: 'rule';
  description?: string;
  scope: RuleScope;
  globs: string[];
  /** With the files that it imports inlined. */
  prompt: Prompt;
  /** Imports that name no text file of the package. */
  missingImports: string[];
}

/** One handler of a hook file. */
export interface Hook extends Named, HookScript {
  kind: 'hook';
  /** Where the handler is in its document. */
  at: JsonPath;
  nativeEvent: string;
  event?: HookEvent;
  /** As written. */
  matcher?: string;
  /** The matcher as a regular expression to search with; missing when it matches everything. */
  pattern?: string;
  /** The built-in tools, or the causes of a session's start, for which it always fires. */
  firesFor: string[];
  /** `command`, or another handler type of its dialect. */
  type: string;
  /** What a handler of another type calls or asks. */
  target?: string;
  canBlock: boolean;
  /** What keeps its own client from running it as written. */
  faults: HookFault[];
}

export interface HookScript {
  /** A shell command, or with `args` a program. */
  command?: string;
  args?: string[];
  /** For PowerShell. */
  windowsCommand?: string;
  cwd?: string;
  env?: Record<string, string>;
  timeoutSeconds?: number;
  /** A failure or a timeout denies. */
  failsClosed?: boolean;
  /** Nothing waits for it. */
  background?: boolean;
  /** How many times in a row it may keep the agent from stopping. */
  loopLimit?: number;
  /** It runs only for this tool, and only when the command or path fits the glob. */
  condition?: { tool: string; glob?: string };
}

export type NeutralPart = Command | Agent | Hook | Rule;

/** A file that its own dialect's reader makes nothing of. */
export interface UnreadablePart {
  source: Part;
  cause: string;
  offset?: number;
}

export interface NeutralParts {
  commands: Command[];
  agents: Agent[];
  hooks: Hook[];
  rules: Rule[];
  unreadable: UnreadablePart[];
}

/** A command, agent or rule as its file has it. */
export interface PartDocument {
  fields: JsonObject;
  body: string;
}

/** Something in a hook document that its own client refuses, or reads otherwise than it seems to say. */
export interface HookFault {
  at: JsonPath;
  /** A whole sentence. */
  cause: string;
  /** The client loads nothing of the document, skips what stands at `at`, or runs it otherwise or never. */
  effect: 'voids' | 'skipped' | 'misread';
}
