import type { Json, JsonObject } from '../../base/text/json.js';
import type { PartKind } from '../plugin.js';
import type { InputSetting } from '../settings.js';

/** How to read one client's own plugin format. Its manifests and parts are in its `Dialect`. */
export interface LegacyFormat {
  /** Other names for `--from`, each with the manifests that it means. */
  aliases?: Readonly<Record<string, readonly string[]>>;
  /** Every manifest that the client reads, other clients' too, in its order. `portable` is the standard's. */
  precedence: readonly string[];
  /** Other clients' catalogs that it reads when it has none of its own. */
  borrowedCatalogs?: readonly string[];
  /** Hooks in this format have another data folder than in a portable package, as servers do in every client. */
  ownHookData?: boolean;
  /** Paths that make a folder with no manifest a plugin of this client. */
  signs?: readonly string[];
  /** Where a project, as against a plugin, keeps its commands, agents, hooks, rules and servers. */
  projectParts?: readonly string[];
  /** The part that the body of a Markdown manifest is. */
  bodyPart?: string;
  /** The manifest fields that the client also reads from its published namespace. */
  namespaceFields?: readonly string[];
  /** Kinds of part that the client finds in a portable package only where a field of its namespace points. */
  pointers?: Readonly<Partial<Record<PartKind, string>>>;
  /** Text that shows a file to be written for this client, when others look at the same path. */
  marks?: RegExp;
  /** The clients whose parts it loads as they are. */
  understands?: readonly string[];
  servers: ServerSyntax;
  /** The values that the manifest has the client ask for. */
  declarations?: Declarations;
}

export interface ServerSyntax {
  /** The files that it reads unasked; the first definition of a name wins. */
  files: readonly string[];
  /** What the manifest's `mcpServers` is to those files. */
  declared: 'overrides' | 'replaces' | 'fallback';
  /** Where a server with no `cwd` starts. */
  startsIn: 'project' | 'plugin';
  /** A relative `cwd` is taken from the plugin's folder even so. */
  cwdFromPlugin?: boolean;
  /** Expands `$NAME` as well as `${NAME}`. */
  bareVariables?: boolean;
  /** What may stand before a variable's name inside `${}`. */
  variablePrefix?: string;
  /** Placeholders that are only another way to write some text. */
  spellings?: Readonly<Record<string, string>>;
  /** Placeholders for values that only this client has. */
  ownPlaceholders?: readonly string[];
  /** The fields of a server that it knows beyond the common ones. */
  knownFields: readonly string[];
  /** Rewrites an entry with the common keys: `type`, `command`, `args`, `env`, `cwd`, `url` and `headers`. */
  normalize?(entry: JsonObject): JsonObject;
}

export interface Declarations {
  field: string;
  /** Each value reaches every stdio server as a variable, unasked. */
  exported?: boolean;
  /** `rest` is what writing the inputs back would not give. */
  read(value: Json): { inputs: Record<string, InputSetting>; rest?: Json };
}

/** Stands for the standard's manifest in `precedence`. */
export const PORTABLE = 'portable';
