import type { Tool } from '../vocabulary.js';
import type { McpNaming, Tools } from './part-formats.js';

/** The names that work in a text that one client gives its model. What is missing, the client lacks or hides. */
export interface ClientNames {
  /** Its built-in tools as the model is offered them. The first name is the one to write. */
  tools?: Tools['builtIn'];
  /** Their names may as well be a server's tool or a program's type, so only a text in its own dialect means them. */
  isAmbiguous?: boolean;
  /** Those of them that it offers only in some modes or with some models. */
  unoffered?: readonly Tool[];
  /** Its tools that the vocabulary has no word for. */
  otherTools?: readonly string[];
  agents?: Readonly<Partial<Record<AgentRole, string>>>;
  mcp?: McpSpelling;
  parts?: Readonly<Partial<Record<NamedKind, PartSpellings>>>;
  /** The model's shell finds the programs in a plugin's `bin/` by their names. */
  binOnPath?: boolean;
}

/** What a client's built-in agent is for. */
export type AgentRole = 'general' | 'explore';

export type NamedKind = 'skill' | 'command' | 'agent';

export interface McpSpelling extends McpNaming {
  separator: string;
  /** A name also says when a plugin or an account brings the server. */
  marksOrigin?: boolean;
  /** What stands for a tool's own name, or `undefined` where the client makes up a name that cannot be foreseen. */
  toolName?(tool: string, server: string): string | undefined;
}

/** Every spelling that works, with `<plugin>` and `<name>` to fill in. The first is the one to write. */
export interface PartSpellings {
  /** What the model calls it by, if the model can start it. */
  called?: readonly string[];
  /** What the user types. */
  typed?: readonly string[];
}
