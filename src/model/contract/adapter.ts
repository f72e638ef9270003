import type { Files } from '../../base/tree/file.js';
import type { Place } from '../diagnostics/diagnostic.js';
import type { Change } from '../ledger.js';
import type { Plugin } from '../plugin.js';
import type { Server } from '../server.js';
import type { CatalogFormat } from './catalog.js';
import type { Dialect } from './dialect.js';
import type { Draft } from './draft.js';
import type { Installer } from './installer.js';
import type { LegacyFormat } from './legacy-format.js';
import type { ClientNames } from './names.js';
import type { OwnKeys } from './own-keys.js';
import type { Probe } from './probe.js';
import type { Program } from './program.js';
import type { ProjectLayout } from './project-layout.js';
import type { ReleaseForm } from './release-form.js';
import type { ServerFormat } from './server-format.js';
import type { Traits } from './traits.js';

/** Everything that plugport knows about one client. */
export interface Adapter {
  /** The target's name on the command line. */
  id: string;
  label: string;
  /** The target whose bundle this one shares. An alias is built only when named. */
  aliasOf?: string;
  /** `all` leaves it out, since it loses something that every target in `all` keeps. */
  onlyWhenNamed?: boolean;
  /** Where the traits come from: a version that was run, or else documents and source code. */
  evidence: { ran: string } | { read: string };
  /** Emit picks the layout that loses least, and the earlier one on a tie. */
  layouts: readonly [Layout, ...Layout[]];

  /** What the client does to a server beyond its layout's traits. */
  serverLimit?(server: Server, plugin: Plugin): Change | undefined;
  /** Limits and expectations that concern the whole plugin. */
  review?(plugin: Plugin): Remark[];
  /** The lock files beside which the client installs the dependencies of a plugin's `package.json`. */
  installsPackagesFrom?: readonly string[];
  installHint(bundle: BuiltBundle): string;

  dialect?: Dialect;
  /** Placeholders of the client's own for the plugin's folders and the user's project, which are literal text elsewhere. */
  placeholders?: { root?: readonly string[]; data?: readonly string[]; project?: readonly string[] };
  /** What works in a text for tools and parts. Without it, names in text are explained to the model. */
  names?: ClientNames;
  ownKeys?: OwnKeys;
  catalog?: CatalogFormat;
  /** For a client that would read another's catalog in the output folder: whose, and to what effect. */
  borrowsCatalog?: { from: string; effect: string };

  /** The help of `install --ID-settings <file>`, whose files the installer finds in `settingsFiles`. */
  settingsFlag?: string;

  program?: Program;

  // The optional jobs, each loaded by the command that needs it.
  probe?(): Promise<{ probe: Probe }>;
  legacy?(): Promise<{ legacy: LegacyFormat }>;
  project?(): Promise<{ project: ProjectLayout }>;
  serverFormat?(): Promise<{ serverFormat: ServerFormat }>;
  release?(): Promise<{ release: ReleaseForm }>;
  installer?(): Promise<{ installer: Installer }>;
  /** For a client with no installer: what its user does with the bundle. By default, the install hint. */
  manualSteps?(bundle: BuiltBundle): string[];
}

export interface Layout {
  id: string;
  /** Whether the client's own Agent Plugins loader reads it. */
  portable: boolean;
  /** The package itself, with what it stores for every client. */
  whole?: boolean;
  traits: Traits;
  /** Adds the manifest and server list to a draft that holds everything else. */
  write(draft: Draft): void;
  /** The files that hold the bundle's absolute path, which `install` lays over a bundle that it puts into `folder`. */
  atFolder?(files: Files, folder: string): Files;
}

export interface Remark {
  message: string;
  hint: string;
  place?: Place;
  /** `info` is for advice, which fails no strict run. */
  severity?: 'info';
}

/** A written bundle, with paths and names already quoted for a shell. */
export interface BuiltBundle {
  name: string;
  catalog: string;
  /** The output folder, the target's folder in it, and the bundle's. */
  out: string;
  targetFolder: string;
  /** For a client that would read a relative path from somewhere else. */
  absolutePath: string;
  path: string;
}
