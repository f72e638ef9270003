import type { JsonObject } from '../../base/text/json.js';
import type { Sandbox } from './sandbox.js';

/** Takes one turn of a conversation in a real client, against a scripted model on loopback. */
export interface TurnDriver {
  protocol: ModelProtocol;
  /** The client's call for running a shell command. */
  shell(command: string): ToolCall;
  /** Its call for writing a new file. */
  write(path: string): ToolCall;
  /** What the user types for one of a plugin's commands, where the client has them. */
  command?(plugin: string, name: string): string;
  /** Runs the client to its end, with every tool approved. The plugins have been added by its probe. */
  run(sandbox: Sandbox, origin: string, request: TurnRequest): Promise<unknown>;
  /** What the driver switches off, without which no hook would run. */
  hookCaveat?: string;
}

export interface TurnRequest {
  prompt: string;
  /** What the model calls, one after another, before it ends the turn. */
  calls?: readonly ToolCall[];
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

/** Just enough of a model API to call a tool and to end a turn, as server-sent events. */
export interface ModelProtocol {
  tools(request: JsonObject): string[];
  call(call: ToolCall, id: string): (object | string)[];
  end(): (object | string)[];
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
