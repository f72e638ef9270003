import type { Json, JsonObject, JsonPath } from '../base/text/json.js';
import type { Part } from './plugin.js';
import type { StdioServer } from './server.js';

/** What a client may be told about a language server, beyond how to start it. Times are in milliseconds. */
export type LanguageOption =
  | 'initializationOptions'
  | 'settings'
  | 'workspaceFolder'
  | 'startupTimeout'
  | 'shutdownTimeout'
  | 'requestTimeout'
  | 'restartOnCrash'
  | 'maxRestarts'
  | 'diagnostics';

/** One entry of a plugin's language servers, as it is written. */
export interface LanguageEntry {
  kind: 'lsp';
  name: string;
  /** The target in whose dialect it is written, judged by its keys and not by where it lies. */
  dialect: string;
  source: Part;
  at: JsonPath;
  /** What its client refuses in it, as clauses. */
  faults: string[];
  /** Missing when too little of it is left to start anything. */
  server?: LanguageServer;
}

export interface LanguageServer {
  /** The entry without what its client refuses. */
  fields: JsonObject;
  /** Its inputs are the user's variables, and `PROJECT`. Without a `cwd` it starts in the user's project. */
  start: StdioServer;
  /** The value of each variable that has one for when it is not set. */
  defaults: Record<string, string>;
  /** For each file ending, with its dot, the identifier of the language. */
  languages: Record<string, string>;
  options: Partial<Record<LanguageOption, Json>>;
  /** Why no other client can have it, as a sentence. */
  obstacle?: string;
  /** Its fields that have no neutral word, and among them those that its client acts on. */
  otherFields: string[];
  activeFields: string[];
}

/** Stands for the user's project among a server's inputs. No variable can have this name. */
export const PROJECT = '.';

export interface LanguageTrial {
  /** Why no scripted turn makes it start one. */
  obstacle?: string;
  /** The tool that asks a server about a file, whose path goes under `pathKey`. */
  call?: { name: string; input: JsonObject; pathKey: string };
}

/** The language servers to watch in a test. It crosses a process boundary, so it is plain data. */
export interface LanguageWatch extends LanguageTrial {
  /** The key of an entry that has its file endings. */
  languages: string;
  names: string[];
  /** The files of the bundle that may hold their entries. */
  files: string[];
}
