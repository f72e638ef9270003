import type { Files } from '../../base/tree/file.js';
import type { ConfinedStart } from '../confinement.js';
import type { Diagnostic, Place } from '../diagnostics/diagnostic.js';
import type { Change, LedgerEntry, LedgerKind } from '../ledger.js';
import type { NeutralPart } from '../vocabulary.js';

export type Mode = 'native' | 'patched' | 'translated';

/** What one client gets. It refers to the source's unchanged files and holds only generated ones. */
export interface Bundle {
  target: string;
  layout: string;
  mode: Mode;
  /** The plugin's name and version as the client sees them. */
  name: string;
  version?: string;
  files: Files;
  ledger: LedgerEntry[];
  losses: Loss[];
  carried: CarriedPart[];
  /** What the client's first layout would have lost, when another was chosen. */
  avoided: Loss[];
  windowsGaps: WindowsGap[];
  /** What the wrapper starts, by key, in a bundle that was made for confinement. */
  confined?: ReadonlyMap<string, ConfinedStart>;
  /** Faults in the target's overlay, and grave losses. */
  diagnostics: Diagnostic[];
}

/** A behaviour that a bundle does not keep. */
export interface Loss extends Change {
  kind: LedgerKind;
  name: string;
}

/** The version of a command, agent, hook or rule that stands behind a ledger entry. */
export interface CarriedPart {
  part: NeutralPart;
  /** When it is in the client's own dialect: its file in the bundle, or the manifests that may hold it. */
  ownFiles?: readonly string[];
}

/** Why one server of a bundle is not ready for Windows. */
export interface WindowsGap {
  server: string;
  place: Place;
  cause: string;
  /** The Node launcher would close it. */
  closable: boolean;
}
