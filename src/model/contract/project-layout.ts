import type { Json, JsonObject } from '../../base/text/json.js';
import type { InputSetting } from '../settings.js';
import type { ServerSyntax } from './legacy-format.js';
import type { RuleFormat } from './part-formats.js';

/** Where one client finds its parts in a project, as against a plugin. Paths are from the project's root. */
export interface ProjectLayout {
  /** The folders that hold nothing but what is meant for agents. */
  folders: readonly string[];
  skills?: readonly string[];
  documents?: readonly ProjectDocuments[];
  configs?: readonly ProjectConfig[];
  /** Files at the root that describe the project itself. */
  descriptions?: readonly string[];
  /** How its servers are written. */
  syntax?: ServerSyntax;
  prompts?: ServerPrompts;
}

/** Commands, agents or rules, one in each file. */
export interface ProjectDocuments {
  kind: 'command' | 'agent' | 'rule';
  /** A folder, or one file. */
  path: string;
  /** Which files count. The match is left off the part's name. */
  ending: RegExp;
  /** The fields that the client acts on in a project, and not in a plugin. */
  projectFields?: readonly string[];
  /** Matches a rule's import of another file. Its one group is the path. */
  imports?: RegExp;
  /** When a rule applies. Without this, it always does. */
  scope?: RuleFormat['read'];
}

/** A JSON file with hooks, servers or both, perhaps among other settings. */
export interface ProjectConfig {
  /** One file, or a folder of them. */
  path: string;
  holds: readonly ('hooks' | 'servers')[];
  /** What its other settings switch off: all hooks or some by name, and servers by name. */
  switchedOff?(settings: JsonObject): { hooks?: true | string[]; servers?: string[] };
  /** The settings that limit what the agent may do. */
  restrictions?: RegExp;
}

/** The values that a list of servers has the client ask for. */
export interface ServerPrompts {
  /** The field that declares them. */
  field: string;
  /** Matches each use. Its one group is the value's id. */
  use: RegExp;
  /** By id. `lost` is what an input cannot do. */
  read(declared: Json | undefined): Record<string, { input: InputSetting; lost?: string }>;
}
