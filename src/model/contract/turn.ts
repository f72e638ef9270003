import type { Output } from '../../base/process/process.js';
import type { JsonObject } from '../../base/text/json.js';
import type { McpNaming } from './part-formats.js';
import type { Sandbox } from './sandbox.js';

/** Takes one turn of a conversation in a real client, against a scripted model on loopback. */
export interface TurnDriver extends BuiltInCalls {
  protocol: ModelProtocol;
  /** How the client names a server's tools. `isHashed`: each name ends in `_` and a hash. */
  mcp: McpNaming & { isHashed?: boolean };
  /** What the user types for one of a plugin's commands, where the client has them. */
  command?(plugin: string, name: string): string;
  /** What the user types to start a skill, unless that works only at a terminal. */
  skill?(plugin: string, name: string): string;
  /** The model's call for using a skill. */
  useSkill?(plugin: string, name: string, args?: string): ToolCall;
  /** Without such a call, the model reads the skill's file, if what it was told names one. */
  skillFile?(plugin: string, name: string, told: string): string | undefined;
  /** A skill that the user starts is only pointed out to the model, which then reads it. */
  pointsAtSkills?: boolean;
  /** The tools that the client names in its text, and does not describe until the model asks. */
  deferredTools?(told: string): string[];
  /** The call by which the model asks for such a tool, where it must. */
  loadTool?(name: string): ToolCall;
  /** The client changes only a file that the model has read. */
  readsFirst?: boolean;
  wording: Wording;
  /** Runs the client to its end, with every tool approved. The plugins have been added by its probe. */
  run(sandbox: Sandbox, origin: string, request: TurnRequest): Promise<Output>;
  /** What the driver switches off, without which no hook would run. */
  hookCaveat?: string;
}

/** The client's calls for its own tools. Paths are absolute. */
export interface BuiltInCalls {
  shell(command: string): ToolCall;
  read(path: string): ToolCall;
  write(path: string, content?: string): ToolCall;
  edit(path: string, old: string, replacement: string): ToolCall;
}

/** The client's own words in a tool's result, and in what it prints. */
export interface Wording {
  /** Matches the result of a call that a hook refused. Without this, the result is just the hook's reason. */
  blocked?: RegExp;
  /** Why a result says nothing about the plugin. */
  excuse?(text: string): string | undefined;
  /** Matches the result of a shell command that did not exit with 0. */
  shellFailed?: RegExp;
  /** Matches the result of a call whose server ended, where the client does not use the words of the MCP libraries. */
  serverEnded?: RegExp;
  /** Whether a call failed, for a model API that has no mark for it. */
  hasFailed?(exchange: { id: string; call: ToolCall; text: string }, printed: string): boolean;
  /** A result without the client's frame around it, which may repeat the call. */
  unframe?(text: string, call: ToolCall): string;
}

export interface TurnRequest {
  prompt: string;
  /** The prompt starts a command or skill. By default, one that begins with `/` does. */
  invokes?: boolean;
  /** What the model calls, one after another, before it ends the turn. */
  calls?: readonly (ToolCall | LateCall)[];
  /** The client is stopped when a call takes longer. */
  callLimitMs?: number;
  /** Without this, a client that would wait long for the plugin's servers may leave them off. */
  needsServers?: boolean;
  /** More variables for the client, and so for its hooks. */
  env?: Readonly<Record<string, string>>;
}

export interface ToolCall {
  name: string;
  input: JsonObject;
  /** For a protocol that groups tools. */
  namespace?: string;
}

/** A call that is decided when its time has come. With none, the model goes on to the next. */
export type LateCall = (conversation: Conversation) => ToolCall | undefined;

/** Just enough of a model API to read a request, to call a tool and to end a turn, as server-sent events. */
export interface ModelProtocol {
  read(request: JsonObject): Conversation;
  /** The names of the tools on offer. */
  tools(request: JsonObject): string[];
  call(call: ToolCall, id: string): (object | string)[];
  end(): (object | string)[];
}

/** What one request tells the model, without what the model itself said before. */
export interface Conversation {
  tools: OfferedTool[];
  messages: SentText[];
}

export interface OfferedTool extends Omit<ToolCall, 'input'> {
  /** Its server's name and its own, where `name` does not hold them. */
  title?: string;
  description: string;
  /** Its parameters, as JSON. */
  schema: string;
}

export interface SentText {
  role: 'system' | 'user' | 'tool';
  text: string;
  /** For a tool's result: the id of the call. */
  answers?: string;
  /** Set where the protocol has a mark for it. */
  isError?: boolean;
}

/** What to look for in a turn. It crosses a process boundary, so it is plain data. */
export interface TurnPlan {
  commands: { name: string; typed: string; mark: string }[];
  hooks: WatchedHook[];
  /** The rules that always apply. */
  rules: { name: string; mark: string }[];
}

export type TurnStep = 'start' | 'shell' | 'write' | 'end';

export interface WatchedHook {
  name: string;
  /** The step of the turn that must fire it, if one does. */
  due?: TurnStep;
  /** Whether the client waits for it to end. */
  isAwaited: boolean;
  isBackground?: boolean;
  canBlock?: boolean;
  /** Where a hook in the client's own dialect is declared. The bridge reports on the others. */
  own?: { files: readonly string[]; event: string; command?: string };
}

/** A conversation to play in a client. It names parts as the bundle does, and paths from the workspace, with `/`. */
export interface Script {
  /** The workspace at the start: the text of each file. */
  files: Readonly<Record<string, string>>;
  user: UserMessage;
  /** What the model does, in order, before it ends the turn. */
  steps: readonly ScriptStep[];
  /** The files to look at afterwards. */
  inspect: readonly string[];
}

export type UserMessage =
  | { kind: 'text'; text: string }
  | {
      kind: 'command' | 'skill';
      name: string;
      arguments?: string;
      /** A stretch of its text, which shows that the client knew it. */
      mark?: string;
    };

export type ScriptStep =
  | { kind: 'call'; server: string; tool: string; input: JsonObject }
  | { kind: 'shell'; command: string }
  | { kind: 'read'; path: string }
  | { kind: 'write'; path: string; content: string }
  | { kind: 'edit'; path: string; old: string; new: string }
  | { kind: 'skill'; name: string; arguments?: string };

/** What came of a script. */
export interface Played {
  /** `worked`: it reached the model. */
  user: StepResult;
  /** One for each of the script's steps. */
  steps: StepResult[];
  /** Each distinct text that the client sent to the model, without the script's own words. */
  sent: string[];
  /** Each inspected file's text, or `null` if it does not exist. A folder's text is empty. */
  files: Record<string, string | null>;
  /** Each hook that failed in it. */
  brokenHooks?: { name: string; detail: string }[];
  /** The conversation, for people. */
  transcript: string;
  /** What the test switched off, without which no hook would have run. */
  caveat?: string;
}

export type StepResult =
  | {
      /** `blocked` takes evidence that a hook refused it. `absent`: the client offers no such tool, skill or command. */
      outcome: 'worked' | 'failed' | 'blocked' | 'absent';
      /** The result as the model got it, less the client's echo of the call. Where it got none, what the client said. */
      text: string;
    }
  | { outcome: 'unobserved'; why: string };

/** The parts whose share of a conversation's context is wanted. */
export interface CostPlan {
  parts: {
    kind: CostedKind;
    name: string;
    /** What the client calls it. */
    listedAs: string;
    /** Its description, a rule's text, or a server's instructions. */
    text?: string;
  }[];
}

export type CostedKind = 'skill' | 'server' | 'command' | 'agent' | 'rule' | 'hook';

export interface TextSize {
  characters: number;
  /** An estimate, at four characters each. */
  tokens: number;
}

/** What a plugin adds to the first request of a conversation, against the same client without it. */
export interface ContextCost extends TextSize {
  /** A server has one entry for each tool, and one with no `tool` for its instructions. Names are the ledger's. */
  parts: (TextSize & { kind: CostedKind; name: string; tool?: string })[];
  /** The rest of the total, such as the heading of a list that was empty. It can be negative. */
  unattributed: TextSize;
}
