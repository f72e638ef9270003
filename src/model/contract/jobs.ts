import type { BuiltBundle } from './adapter.js';
import type { Installer } from './installer.js';
import type { LegacyFormat } from './legacy-format.js';
import type { OwnKeys } from './own-keys.js';
import type { ReleaseForm } from './release-form.js';

/** The optional jobs of an adapter, each loaded by the command that needs it. */
export interface AdapterJobs {
  /** Placeholders of the client's own for the plugin's folders, which are literal text elsewhere. */
  placeholders?: { root?: readonly string[]; data?: readonly string[] };
  ownKeys?: OwnKeys;
  legacy?(): Promise<{ legacy: LegacyFormat }>;
  release?(): Promise<{ release: ReleaseForm }>;
  installer?(): Promise<{ installer: Installer }>;
  /** For a client with no installer: what its user does with the bundle. By default, the install hint. */
  manualSteps?(bundle: BuiltBundle): string[];
}
