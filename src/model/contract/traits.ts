import type { JsonObject } from '../../base/text/json.js';
import type { Input, PartKind } from '../plugin.js';
import type { OAuth } from '../settings.js';
import type { Transport } from '../standard.js';
import type { PartFormats } from './part-formats.js';
import type { SkillTraits } from './skill-traits.js';

/** How one of a client's loaders behaves. Shared code turns these into warnings and workarounds. */
export interface Traits {
  /** `true`, `false`, or what differs when the client connects. */
  transports: Readonly<Record<Transport, boolean | string>>;

  /** How the client spells the plugin's folder in a server's text, if it can. */
  root?: string;
  /** With no `root` and no `cwd`, it finds a launcher only by its absolute path, which the layout's `atFolder` writes. */
  needsAbsolutePaths?: boolean;
  /** How it spells its data folder, if it has one. */
  data?: string;
  /** Sets `PLUGIN_ROOT` and `PLUGIN_DATA` by itself. */
  setsVariables: boolean;
  /**
   * `standard`: as the standard says, `./` commands too. `placeholder`: honoured when written with `root`.
   * `relative`: resolved against the plugin's folder. `ignored`: not usable.
   */
  cwd: 'standard' | 'placeholder' | 'relative' | 'ignored';
  /** How a server starts in the user's project: with no `cwd`, or with this placeholder as its `cwd`. */
  project?: true | string;
  /** The fields of a remote server's entry for its OAuth settings. */
  oauth?(oauth: OAuth): JsonObject;
  /** Creates a `cwd` below the data folder. */
  createsDataCwd?: boolean;
  /** Literal text that the client would rewrite, by where it stands. */
  rewrites?: Readonly<Partial<Record<'args' | 'env' | 'url' | 'headers', RegExp>>>;
  /** Protects such text in a remote server, where no launcher can. */
  escape?: Readonly<Partial<Record<'url' | 'headers', (literal: string) => string>>>;
  /** Variable names that the client keeps from a server. */
  blockedEnv?: RegExp;
  /** Ways to write a path that the standard allows and the client does not. Either folder stands as `.`. */
  refusedPaths?: Readonly<Record<'command' | 'cwd', RegExp>>;
  /** Starts servers in a Linux container, whatever the user's platform. */
  runsInContainer?: boolean;
  /** Header names that the client does not send. */
  droppedHeaders?: RegExp;
  /** Characters that a server's name cannot hold. */
  illegalInServerName?: RegExp;
  longestServerName?: number;
  toolNames?: ToolNames;
  /** Of two remote servers with one URL, only the first is loaded. */
  uniqueUrls?: boolean;
  /** The fields that make the client list a server without starting it. */
  disabledFields?: Readonly<Record<string, boolean>>;
  inputs: InputTraits;

  /** It loads no skill and no other part. */
  serversOnly?: boolean;
  skills: SkillTraits;
  /** The parts outside the standard that this layout loads. */
  parts?: PartTraits;

  keepsSymlinks: boolean;
  requiresVersion?: boolean;
  /** Characters that a plugin's name cannot hold. */
  illegalInName?: RegExp;
  /** Files that the client acts on when they lie in the bundle, whoever they were written for. */
  actsOn?: RegExp;
}

/** The limit on a server's tool names, once the client has put its own text before them. */
export interface ToolNames {
  prefix(plugin: string, server: string): string;
  longest: number;
  /** What happens to a longer name, as a sentence. */
  beyond: string;
}

export const REFUSED_BY_MODELS = 'Model APIs refuse a longer name.';
export const CUT_SHORT = 'It cuts a longer name short, and a hook that names the tool then misses it.';

export interface InputTraits {
  /** How a user's variable reaches a stdio server: by itself, when the manifest names it, or not at all. */
  environment: 'inherited' | 'forwarded' | 'withheld';
  /** The placeholder that gives the input's value, when the client has one that fits. */
  placeholder?(input: Input): string | undefined;
  /** Whether the manifest declares the input, so that the client asks the user for it. */
  asks?(input: Input): boolean;
  /** An argument that is one placeholder stays as written when the value is empty. */
  needsArgumentValues?: boolean;
  /** Where it leaves a placeholder as text. */
  unfilledIn?: readonly ('args' | 'url')[];
  /** Fills a header that is `Bearer` and one variable, and unless this is `bearer`, one that is just a variable. */
  headerVariables?: boolean | 'bearer';
  /** What the user must do when the value cannot be delivered. */
  manual?: string;
}

export interface PartTraits {
  /** The targets whose dialect the layout reads. */
  dialects: readonly string[];
  kinds: readonly PartKind[];
  /** How to write the parts of other dialects. */
  formats?: PartFormats;
  /** The kinds that reach the client only through what its installer claims. Loose agents always do. */
  byInstall?: readonly PartKind[];
  /** The folder that the formats' paths start from, if not the root. */
  folder?: string;
}

/** A client that follows the standard and adds nothing. */
export const CONFORMING: Traits = {
  transports: { stdio: true, 'streamable-http': true, sse: true },
  root: '${PLUGIN_ROOT}',
  data: '${PLUGIN_DATA}',
  setsVariables: true,
  cwd: 'standard',
  inputs: { environment: 'withheld' },
  skills: {},
  keepsSymlinks: true,
};

export const WITHOUT_SSE: Traits['transports'] = { ...CONFORMING.transports, sse: false };

/** `$NAME` or `${…}`, as a shell would expand. */
export const SHELL_VARIABLE = /\$[{A-Za-z_]/;

/** `${NAME}`, or `${NAME:-default}` so that an optional input is never sent as its own placeholder. */
export function shellPlaceholder({ name, required, default: fallback }: Input): string | undefined {
  if (fallback === undefined) return required ? `\${${name}}` : `\${${name}:-}`;
  return /[$}]/.test(fallback) ? undefined : `\${${name}:-${fallback}}`;
}
