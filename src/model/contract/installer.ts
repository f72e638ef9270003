import type { Machine } from '../../base/machine.js';
import type { Output } from '../../base/process/process.js';
import type { Json } from '../../base/text/json.js';
import type { Bundle } from './bundle.js';

/**
 * How one client takes a plugin. Placing asserts the `claims`, runs `add`, and asks `list`; taking out withdraws the
 * claims and runs `remove`. A killed run is repeated from its start, so each of these must be safe to run again.
 */
export interface Installer {
  /** The client's programs. The first that is on `PATH` is the one that a site runs. */
  commands: readonly string[];
  /** For a client that needs no program to take a plugin: folders that show it is here. */
  folders?(machine: Machine): string[];
  /** The variables that move the client's files. A receipt keeps their values for later runs. */
  variables: readonly string[];
  /** Set for the client's commands, to keep them quiet and off the network. */
  env?: Readonly<Record<string, string>>;
  /** Finds the version in the output of `--version`, where the first number is not it. */
  versionPattern?: RegExp;
  hasProjectScope?: boolean;
  /** Why it cannot take this folder as a project, as a clause. */
  projectLimit?(project: string): string | undefined;
  /** Takes plugins only from a marketplace. */
  needsCatalog?: boolean;
  /** The client's plugins, read from its files. It runs nothing, since it comes before consent. */
  survey(site: Site): Sighting[];
  /** The user's own skills, servers and agents, where they share their names with those of plugins. */
  usersOwn?(site: Site): UsersOwn[];
  /** The setting that keeps the client from running any plugin's hooks, as a clause that names its file. */
  hooksOff?(site: Site): string | undefined;
  /** Throws when the client's commands would take over a setting of the user's. */
  assertFree?(site: Site, isFirst: boolean): void;
  /** What plugport itself writes outside its own folder. */
  claims?(site: Site, bundle: Bundle): Claim[];
  /** The paths that the client itself adds to its copy of a bundle. */
  addsToCopy?: RegExp;
  /** One copy serves all the projects that have the plugin. */
  sharesCopy?: boolean;
  /** Its commands would act on a project's own settings, so they run outside it. */
  runsOutsideProject?: boolean;
  /** What the client's own commands write. */
  touches?(site: Site): string[];
  /** Runs before the claims are asserted. */
  prepare?(site: Site): Promise<void>;
  add?(site: Site, state: Switch): Promise<void>;
  remove?(site: Site): Promise<void>;
  /** The client's own word on the plugin, from a listing that starts nothing. `undefined` when it is not listed. */
  list?(site: Site): Promise<Listing | undefined>;
  /** `PLUGIN_DATA`, in the layouts where the client provides it. */
  dataFolder?(site: Site): string;
  /** Who wins when two plugins use one name. A kind is left out where nobody can tell. */
  clashes?: Partial<Record<'skill' | 'server', Precedence | 'keeps-both'>>;
  /** What is left for the user to do or know. */
  notes?(site: Site, bundle: Bundle): string[];
}

/** One plugin's place in one client. */
export interface Site {
  machine: Machine;
  /** The plugin's name as the client has it. */
  name: string;
  /** The name and folder of the marketplace that holds just this plugin. */
  catalog: string;
  marketplace: string;
  /** The bundle. Its path is the same for every version. */
  folder: string;
  project?: string;
  /** Further settings files that the user named. */
  settingsFiles: readonly string[];
  hasProgram: boolean;
  /** Whether a folder is this bundle, or a copy of it. */
  owns(folder: string): boolean;
  /** Whether a folder is, or was, this plugin's bundle for one project or another. */
  isOfAProject(folder: string): boolean;
  /** The other projects that have the plugin in this client. */
  otherProjects(): { project: string; digest: string; isConfined: boolean }[];
  /** Runs the client's program. */
  run(args: readonly string[], options?: RunOptions): Promise<Output>;
}

export interface RunOptions {
  input?: string;
  /** In place of the project. */
  cwd?: string;
  env?: Readonly<Record<string, string>>;
  /** For a program that exits before its stderr has drained into a pipe. */
  longStderr?: boolean;
}

export interface Switch {
  /** False when the user has disabled the plugin, and it must stay so. */
  enabled: boolean;
  /** The client did not have the plugin, so whatever it remembers of an earlier one is stale. */
  fresh: boolean;
}

/** A plugin that a client has. */
export interface Sighting {
  /** A plugin that would take our plugin's place has the site's `name`. */
  name: string;
  /** Where the client loads it from, if that is known. */
  folder?: string;
  enabled: boolean;
  ours: boolean;
  /** The client can hold it beside another plugin of its name. */
  coexists?: boolean;
}

/** Skills, servers or agents that the user has set up outside any plugin. */
export interface UsersOwn {
  kind: 'skill' | 'server' | 'agent';
  /** The file or folder that holds them. */
  path: string;
  names: readonly string[];
  /** Whose the client uses when a plugin has one of these names. Left out where nobody can tell. */
  winner?: 'user' | 'plugin';
}

export interface Listing {
  enabled: boolean;
  /** Where the client loads it from, if it says. */
  folder?: string;
  /** Missing where the listing does not have that kind. They may include other plugins' names. */
  skills?: readonly string[];
  servers?: readonly string[];
  errors?: readonly string[];
}

export type Claim = FolderClaim | FileClaim | EntryClaim;

/** A copy of the bundle. */
export interface FolderClaim {
  kind: 'folder';
  path: string;
}

/** A whole file. Its first line, or the first of its frontmatter, says that it is ours. */
export interface FileClaim {
  kind: 'file';
  path: string;
  text: string;
  /** The agent that it defines, by the client's name for it. */
  agent?: string;
}

/** One entry in a file that holds the user's settings too. */
export interface EntryClaim extends SettingEntry {
  kind: 'entry';
  path: string;
  /** It turns the plugin on, so the user may change it. */
  isSwitch?: boolean;
  /** The user is meant to adjust it. Their version stands until the plugin brings a new one. */
  isAdjustable?: boolean;
  /** What the file starts as, when it is missing. */
  skeleton?: string;
}

/** `place` is its position in the survey, where a new plugin comes last. */
export type Rival = Pick<Sighting, 'name' | 'folder'> & { place: number };

/** Whether ours wins over another plugin's part of the same name. */
export type Precedence = (ours: Rival, theirs: Rival) => boolean;

export const firstByName: Precedence = (ours, theirs) => ours.name < theirs.name;
export const lastByName: Precedence = (ours, theirs) => ours.name > theirs.name;
export const firstByPath: Precedence = (ours, theirs) => (ours.folder ?? '') < (theirs.folder ?? '');

export type { Machine };

/** A member of the map at `at`, or with no `key` an item of the list there. */
export interface SettingEntry {
  at: readonly string[];
  key?: string;
  value: Json;
  /** The key by which an item that is a map is known, if not `name`. A plain item is known by its value. */
  knownBy?: string;
}
