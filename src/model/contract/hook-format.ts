import type { Json, JsonObject } from '../../base/text/json.js';
import type { Change } from '../ledger.js';
import type { Hook, HookEvent, HookScript, Tool } from '../vocabulary.js';
import type { Tools } from './part-formats.js';

/** How a client declares hooks, what it gives their scripts, and what it takes from them. */
export interface HookFormat {
  /** By the client's name. Of several for one event, the first is written. */
  events: Readonly<Record<string, NativeEvent>>;
  /** Events outside the vocabulary on which a hook can stop something. */
  otherBlockingEvents?: readonly string[];
  tools: Tools;
  /** Further tools that do the same job with the same arguments. A translated hook must see them too. */
  moreTools?: Partial<Record<Tool, readonly string[]>>;
  loading?: HookLoading;

  /** `search` finds a regular expression anywhere, `whole` needs all of the name, `names` needs it for a plain list. */
  matching: 'search' | 'whole' | 'names';
  /** The script of a handler, the keys that it accounts for, and the others that the client acts on. */
  handler?: {
    keys: readonly string[];
    otherKeys?: readonly string[];
    read(handler: JsonObject, event?: HookEvent): HookScript;
  };
  defaultTimeoutSeconds: number;

  /** The variables that a script gets, and the placeholders in its command. */
  variables: Readonly<Record<string, Surrounding>>;
  placeholders?: Readonly<Record<string, Surrounding>>;
  /** How a script gets one of the plugin's inputs. */
  input?(name: string): { variable: string; placeholder: string };

  /** The hook file to write. A client without one runs the bridge from its own module. */
  document?: HookDocument;
  /** Holds for every hook that is translated for this client. */
  note?: string;
  /** What else differs for one of them. */
  limits?(hook: Hook): Change[];
}

/** What a client asks of a hook document that is written for it. */
export interface HookLoading {
  /** Its events outside the vocabulary on which a hook stops nothing. */
  otherEvents: readonly string[];
  /** Each type of handler, with the keys of which it needs one. */
  types: Readonly<Record<string, readonly string[]>>;
  defaultType?: string;
  /** What the keys of a handler, and its matcher, must hold. */
  values?: Readonly<Record<string, ValueRule>>;
  /** The key beside which `args` count. */
  argsBeside?: string;
  /** The key of a handler that takes a permission rule. */
  conditionKey?: string;
  /** A file needs no `hooks` around its events. */
  takesBareEvents?: boolean;
  /** A handler needs no matcher group around it. */
  takesLoneHandlers?: boolean;
  /** A matcher may name a tool as another client does. */
  takesForeignToolNames?: boolean;
  /** Whether a fault costs the whole document, rather than what it stands in. */
  voidsAll(event: string, level: FaultLevel): boolean;
  /** Whether the client takes the document for another client's, and so asks none of this. */
  isForeign?(document: JsonObject): boolean;
  /** Why the fields beside `hooks` void the document. */
  refuses?(document: JsonObject): string | undefined;
  /** Why a handler that loads does not do what it seems to say. */
  misreads?(event: string, handler: JsonObject, matcher: string): string | undefined;
}

/** A fault is in an event's name, its list, a matcher group, or a handler. */
export type FaultLevel = 'event' | 'list' | 'group' | 'handler';

export interface ValueRule {
  wanted: string;
  accepts(value: Json | undefined): boolean;
}

export type Surrounding = 'root' | 'data' | 'project' | 'session' | 'separator';

export interface HookDocument {
  file: string;
  /** The manifest field whose path would replace `file`. */
  field?: string;
  /** Stands for the plugin's folder in a command. */
  root: string;
  /** The hooks are a list in that field, in place of a file, and each entry names its own event. */
  isList?: boolean;
  /** Its fields beside `hooks`. */
  header?: JsonObject;
  entry(handler: DeclaredHook & { event: HookEvent; eventName: string }): JsonObject;
}

/** One command for the client to run, on the event with this name. */
export interface DeclaredHook {
  event: string;
  command: string;
  matcher?: string;
  /** Its silence lets a tool call or a prompt through. */
  guards?: boolean;
  timeoutSeconds: number;
}

export interface NativeEvent {
  is: HookEvent;
  /** What stands at each dotted path of the script's input. A step `*` is each item of a list. */
  input: Readonly<Record<string, Fact>>;
  /** Input that is always the same, as far as another client can tell. */
  constants?: JsonObject;
  /** The client's words for why a session starts, and the vocabulary's. */
  causes?: Readonly<Record<string, string>>;
  /** It fires only for these tools. */
  only?: readonly (Tool | 'mcp')[];
  /** What a matcher tests, if not the usual fact of its event. */
  matches?: Fact;
  /** The tools' names, where this event has its own. */
  tools?: Tools;
  startsIn?: 'root';

  /** Each answer in the shapes that the client takes. The first is written. */
  answers?: Answers;
  /** It takes no context, so the bridge keeps any for the event with this name, which comes later and does. */
  contextWaitsFor?: string;
  /** Its own scripts may ask the user, but a question from the bridge might never be put. */
  asksUnreliably?: boolean;
  /** The dotted paths of its other answers, which no other client is given. */
  otherAnswers?: readonly string[];
  /** The arguments of a tool that it keeps, whatever a script rewrites them to. */
  fixedArguments?: readonly string[];
  /** A denial stands in place of the tool's result, not beside it. */
  hidesResult?: boolean;
  /** The dotted path at which an answer repeats the event's name. */
  echo?: string;
  /** The exit codes that deny. By default, only 2. */
  denyingExits?: 'above-one' | 'nonzero' | 'none';
  /** What output that is not JSON means. */
  plainOutput?: 'context' | 'notice' | 'deny';
  /** What a script written for this event cannot count on in another client. */
  elsewhere?: string;
  /** What differs for a script that is translated for this event. */
  caveat?: string;
}

/** What a script can be told. `command` and `path` repeat arguments of the tool. */
export type Fact =
  | 'event'
  | 'session'
  | 'transcript'
  | 'project'
  | 'time'
  | 'milliseconds'
  | 'cause'
  | 'prompt'
  | 'tool'
  | 'server'
  | 'serverTool'
  | 'call'
  | 'input'
  | 'inputText'
  | 'command'
  | 'path'
  | 'result'
  | 'answer'
  | 'repeated'
  | 'repeats'
  | 'agent';

/**
 * What a script can say. `deny` or `context` on a stop keeps the agent going, `allow` spares the user a question,
 * `rewrite` changes a tool's arguments, `halt` ends the turn, and `notice` is for the user.
 */
export type Verb = 'deny' | 'ask' | 'allow' | 'rewrite' | 'context' | 'halt' | 'notice';
export type Answers = Partial<Record<Verb, readonly AnswerShape[]>>;

/** Output that has `marks` at their dotted paths, and its text or arguments at `value`. */
export interface AnswerShape {
  marks?: Readonly<Record<string, Json>>;
  value: string;
  /** A second place for the text. */
  copy?: string;
}

/** The answer that is no output: exit code 2, with the text on standard error. */
export const BY_EXIT: AnswerShape = { marks: { 'exit.code': 2 }, value: 'exit.reason' };

/** Each way in which a command can name the plugin's folders in its own client. */
export function folderSpellings(
  { variables, placeholders = {} }: HookFormat,
  folders: readonly Surrounding[] = ['root', 'data'],
): string[] {
  const named = (table: HookFormat['variables']) =>
    Object.entries(table).flatMap(([name, meaning]) => (folders.includes(meaning) ? [name] : []));
  return [...named(placeholders), ...named(variables).flatMap((name) => [`\${${name}}`, `$${name}`])];
}
