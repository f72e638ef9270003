import type { LaunchSpec } from './server.js';
import { GENERATED_FOLDER } from './settings.js';

/** The folder of a confined bundle that holds the wrapper, the grant, and a script for each program. */
export const CONFINED_FOLDER = `${GENERATED_FOLDER}/confined`;
export const GRANT_FILE = 'grant.json';

/** What a plugin's programs may reach while they run, besides their own folders and the system's programs. */
export interface RunGrant {
  /** Absolute paths. In a test they may start with `~`, for the scratch home. */
  read: string[];
  write: string[];
  /** Where those of them that pass through a link led when they were granted. */
  realPaths?: Record<string, string>;
  hosts: string[];
  /** The variables that come from outside. Without this key, the inputs that the installed version declares. */
  secrets?: string[];
  /** Without this key, all. */
  tools?: string[];
  /** The policy's denials, which win over every grant. */
  denied?: { hosts?: string[]; secrets?: string[] };
}

/** What enforces a grant. Every path is fixed at install, since a client's `PATH` may lead into the plugin. */
export type Engine = { program: string; nodes: string[] } & (
  | { kind: 'bubblewrap'; prlimit: string; withoutProc?: boolean }
  | { kind: 'srt'; path: string }
);

/** One program that the wrapper starts. No text of the plugin's reaches the client's own entry for it. */
export interface ConfinedStart extends LaunchSpec {
  kind: 'server' | 'lsp' | 'hook';
  name: string;
  /** The variable in which the client names the data folder, and the path in the platform's data folder without one. */
  data: { variable?: string; path: string };
  /** The variable in which the client names the user's project. Without one, that is the working folder. */
  projectVariable?: string;
  /** The commands that it is known to look for on `PATH`. */
  programs: string[];
  /** The exit code when it cannot be started. For a guard, that is a denial. */
  failsWith: number;
}

/** In which the hook bridge names the session. */
export const SESSION_VARIABLE = 'PLUGPORT_SESSION';

/** How a shell says that it could not run a program. */
export const COULD_NOT_START = 126;

/** `grant.json`: all that the wrapper knows. */
export interface WrapperOrders {
  plugin: string;
  grant: RunGrant & { secrets: string[] };
  engine: Engine;
  /** Where refusals are written down. */
  log: string;
  /** The index of the secrets in the keyring. */
  secretIndex?: string;
  starts: Record<string, ConfinedStart>;
}

/** How a plugin is confined in one client. */
export interface Confinement {
  grant: RunGrant;
  /** Missing when the plugin starts no program there. */
  engine?: Engine;
  /** The parts that start through the wrapper. */
  covers: string[];
  /** What the wrapper cannot hold, as phrases. */
  outside: string[];
}
