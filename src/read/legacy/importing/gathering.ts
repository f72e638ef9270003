import type { JsonObject, JsonPath } from '../../../base/text/json.js';
import type { PluginFile } from '../../../base/tree/file.js';
import type { Adapter } from '../../../model/contract/adapter.js';
import type { ServerSyntax } from '../../../model/contract/legacy-format.js';
import type { ProjectLayout } from '../../../model/contract/project-layout.js';
import type { Place } from '../../../model/diagnostics/diagnostic.js';
import { type Change, type LedgerEntry, type LedgerKind, ledgerEntry } from '../../../model/ledger.js';
import type { Settings } from '../../../model/settings.js';
import type { Reading } from '../../document.js';
import type { Selection } from '../../shipping/shipping.js';
import type { LegacyClient } from '../views.js';
import { UserValues } from './user-values.js';

/** A client's adapter, with its project layout loaded. */
export interface ProjectClient {
  adapter: Adapter;
  layout: ProjectLayout;
}

export interface Importing extends Reading {
  /** The source's real, absolute folder. */
  root: string;
  adapters: readonly Adapter[];
  clients: readonly LegacyClient[];
  projects: readonly ProjectClient[];
}

/** One server of a source, with its keys and its paths already dealt with. */
export interface GatheredServer {
  name: string;
  entry: JsonObject;
  origin: Place;
  syntax?: ServerSyntax;
  /** The client whose file it was in. */
  adapter?: Adapter;
  disabled?: boolean;
  /** Its text names the user's project. */
  needsProject?: boolean;
  changes: Change[];
}

/** What is taken from a source that is no plugin. Unlike a plugin, such a source ships only what is asked for. */
export class Gathering {
  /** By their paths in the package. */
  readonly files = new Map<string, PluginFile>();
  readonly movedFrom = new Map<string, string>();
  readonly leftOut: Selection['leftOut'] = new Map();
  readonly ledger: LedgerEntry[] = [];
  readonly servers: GatheredServer[] = [];
  /** For the parts in a file of the package, whose names are known only once it is read. */
  readonly parts: { file: string; at?: JsonPath; changes: Change[] }[] = [];
  readonly values = new UserValues();
  metadata: JsonObject = {};
  settings: Settings = {};

  constructor(readonly context: Importing) {}

  record(kind: LedgerKind, name: string, changes: readonly Change[]): void {
    this.ledger.push(ledgerEntry(kind, name, changes));
  }

  put(from: string, to: string, file: PluginFile): void {
    this.files.set(to, file);
    if (from !== to) this.movedFrom.set(to, from);
  }
}
