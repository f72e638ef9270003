import { isSameJson, type Json, type JsonObject } from '../base/text/json.js';
import type { ServerEntry } from './standard.js';

/** The namespace of plugport's settings in `plugin.json`, and the folder of its overlays. */
export const NAMESPACE = 'dev.plugport';

/** The folder of a bundle that holds the files plugport generates to run servers. */
export const GENERATED_FOLDER = '.plugport';

export const DEFAULT_BUILD_FOLDER = 'plugport-out';
export const DEFAULT_RELEASE_FOLDER = 'plugport-release';

export const LOCK_FILE = 'plugport.lock.json';

/** Marks a folder as plugport's output: safe to replace, and never a source. */
export const OUTPUT_MARKER = '.plugport-output.json';

export function overlayFolder(target: string): string {
  return `${NAMESPACE}/${target}`;
}

export type LauncherChoice = 'auto' | 'node';

/** `extensions["dev.plugport"]`, as `schemas/settings.schema.json` describes it. */
export type Settings = {
  formatVersion?: 1;
  targets?: string[];
  files?: string[];
  exclude?: string[];
  /** The Node servers that ship as one file, with their packages. */
  bundle?: string[];
  /** The local servers that work on the user's project, and so start in it. */
  startInProject?: string[];
  /** How the user signs in to each remote server. */
  oauth?: Record<string, OAuth>;
  catalog?: string | { name?: string; owner?: string; description?: string };
  launcher?: LauncherChoice;
  inputs?: Record<string, InputSetting>;
  /** Servers that `mcp.json` cannot hold. Their text may use `${INPUT}`. */
  servers?: Record<string, ServerEntry & { disabled?: boolean }>;
  overrides?: Record<string, TargetOverride>;
  published?: Record<string, Identity>;
  allowSecrets?: { file: string; rule: string; reason: string }[];
};

/** A public OAuth client. It has no secret, since a plugin cannot keep one. */
export type OAuth = { clientId?: string; scopes?: string[] };

/** What one client's users have installed. A build must not change it. */
export type Identity = {
  /** The name in the manifest. */
  name?: string;
  catalog?: string;
  /** The name of the catalog entry, where it is not the manifest's. */
  entry?: string;
  /** The layout, which decides the data folder in some clients. */
  layout?: string;
};

export type InputSetting = {
  description?: string;
  title?: string;
  secret?: boolean;
  required?: boolean;
  default?: string;
  /** Have the client ask for the value where it can, rather than read the environment. */
  ask?: boolean;
  fills?: Fill[];
};

/** One variable or header that an input fills. `value` defaults to the input alone. */
export type Fill = { server: string; env?: string; header?: string; value?: string };

export type TargetOverride = {
  name?: string;
  /** Fields of the client's own manifest. */
  fields?: JsonObject;
  /** Files outside the overlay that are written for this client. */
  own?: string[];
  /** Parts that this target goes without: a kind such as `hook`, or one part such as `command:deploy`. */
  omit?: string[];
  /** Whether parts in other clients' dialects are translated. `skills` turns agents into skills where there are none. */
  translate?: {
    commands?: boolean;
    agents?: boolean | 'skills';
    hooks?: boolean;
    rules?: boolean;
    languageServers?: boolean;
  };
  servers?: Record<string, ServerOverride>;
};

export type ServerOverride = {
  omit?: boolean;
  /** `project` leaves the working folder and variables to the client, as its own plugins have them. */
  startIn?: 'plugin' | 'project';
  /** Added to the generated entry. */
  fields?: JsonObject;
  /** The whole entry, in the client's own syntax. */
  entry?: JsonObject;
};

/** The fields that limit a server's tools or sign its user in, which a client that lacks them goes without. */
export function restrictingFields(fields: JsonObject = {}): string[] {
  const restricts = (value: Json | undefined) =>
    value !== false && ![[], ['*'], {}].some((open) => isSameJson(value, open));
  return Object.keys(fields).filter((key) => /tools$|auth/i.test(key) && restricts(fields[key]));
}

/** Whether a server is meant to start in the user's project. What one target's settings say comes first. */
export function startsInProject({ startInProject }: Settings, server: string, override: ServerOverride = {}): boolean {
  return override.startIn ? override.startIn === 'project' : (startInProject?.includes(server) ?? false);
}
