import { missingFrom } from '../base/lists.js';
import { asObject, isObject, type JsonObject, mapValues } from '../base/text/json.js';
import { quote } from '../base/text/words.js';
import type { Confinement, RunGrant } from '../model/confinement.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Claim, EntryClaim, Switch } from '../model/contract/installer.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { adapterFor } from '../model/registry.js';
import type { LauncherChoice, Settings } from '../model/settings.js';
import type { SourceOrigin } from '../source/open.js';

export type InstallStatus = 'installed' | 'placed' | 'manual' | 'failed';

/** One version of a plugin that plugport keeps. */
export interface Copy {
  digest: string;
  version?: string;
  origin: SourceOrigin;
  /** The plugin's folder inside the source, when that holds several. */
  folder?: string;
  /** How to open the source again. */
  reopen: { all?: boolean; pinned?: boolean; signers?: string };
  /** What clients' own manifests beside the portable one add, which reading the portable files alone would lose. */
  extras?: { settings: Settings; absorbed: string[] };
  storedAt: string;
}

/** What one client has of a plugin, and what plugport owns for it there. */
export interface Placement {
  digest: string;
  /** The plugin's name in that client. */
  name: string;
  status: Exclude<InstallStatus, 'failed'>;
  launcher?: LauncherChoice;
  /** The client's home variables, as they were when it was first placed. */
  variables: Record<string, string>;
  settingsFiles: string[];
  claims: Claim[];
  /** The entries that would be claims, had the user's settings not held them before. They stay the user's. */
  spared?: EntryClaim[];
  /** The digest of the bundle that was written. Another version of plugport may make another of the same plugin. */
  bundle?: string;
  /** `PLUGIN_DATA`. */
  data?: string;
  confinement?: Confinement;
}

/** A change to one client that has consent, and is not known to be complete. */
export interface PendingChange extends Switch {
  /** Missing when the plugin is to be taken out. */
  to?: Placement;
  /** Data folders to delete afterwards. */
  purge?: string[];
  /** A failure to take the plugin out is passed over. */
  force?: boolean;
  /** It failed, and the client is to be put back as the receipt has it. */
  undo?: boolean;
}

/** All that is known of one installation. Each write of it is atomic, and is what commits a change. */
export interface Receipt {
  name: string;
  /** Set for project scope. */
  project?: string;
  /** The file of the last policy that it was installed under. */
  policy?: string;
  /** The lock files that list it, each with the targets that have the plugin only for that reason. */
  locks?: Record<string, string[]>;
  /** The current version, then the one before it, then any that a client still has. */
  copies: Copy[];
  /** Becomes the current version as soon as a client has it. */
  incoming?: Copy;
  placements: Record<string, Placement>;
  pending: Record<string, PendingChange>;
}

export function isReceipt({ name, copies, placements, pending }: JsonObject): boolean {
  const hasDigest = (value: unknown) => /^v\d+-[\da-f]{64}$/.test(String(asObject(value).digest));
  const isCopy = (copy: unknown) => hasDigest(copy) && isObject(asObject(copy).origin);
  const isPlacement = (placement: unknown) => hasDigest(placement) && Array.isArray(asObject(placement).claims);
  return (
    typeof name === 'string' &&
    Array.isArray(copies) &&
    copies.every(isCopy) &&
    isObject(pending) &&
    isObject(placements) &&
    Object.values(placements).every(isPlacement)
  );
}

/** A program that uses the library may have installed into targets of its own. Each of those gets a warning. */
export function sortTargets(
  adapters: readonly Adapter[],
  { name, placements, pending }: Receipt,
): { known: string[]; unknown: Diagnostic[] } {
  const targets = Object.keys({ ...placements, ...pending }).filter((id) => placements[id] ?? pending[id]?.to);
  const known = targets.filter((target) => adapterFor(adapters, target));
  const unknown = missingFrom(known, targets).map((target) => {
    const message = `${name} is in ${quote(target)}, which this plugport does not know. It stays as it is there.`;
    return diagnostic('target-skipped', message);
  });
  return { known, unknown };
}

/** A plugport that knows nothing of confinement must refuse a receipt with it, or its next update would lift the grant. */
export const formatVersionOf = (receipt: Receipt) => (isConfined(receipt) ? 2 : 1);

/** The grant of each client in which the plugin is confined. */
export function grantsOf({ placements }: Receipt): RunGrant[] {
  return Object.values(placements).flatMap(({ confinement }) => confinement?.grant ?? []);
}

export function isConfined({ placements, pending }: Receipt): boolean {
  return [...Object.values(placements), ...Object.values(pending).map((change) => change?.to)].some(
    (each) => each?.confinement,
  );
}

export function copyIn({ copies, incoming }: Receipt, digest: string): Copy | undefined {
  return [incoming, ...copies].find((copy) => copy?.digest === digest);
}

/** The receipt once its run is over: the incoming version is current if a client took it, and older ones go. */
export function settled({ incoming, ...receipt }: Receipt): Receipt {
  const inUse = Object.values(receipt.placements).map(({ digest }) => digest);
  const others = receipt.copies.filter(({ digest }) => digest !== incoming?.digest);
  const copies = incoming && inUse.includes(incoming.digest) ? [incoming, ...others] : receipt.copies;
  const locks = receipt.locks && mapValues(receipt.locks, (targets) => targets.filter((id) => receipt.placements[id]));
  return { ...receipt, locks, copies: copies.filter(({ digest }, index) => index < 2 || inUse.includes(digest)) };
}

/** Where a copy came from, with a `subfolder` that leads all the way to the plugin. */
export function fullOrigin({ origin, folder }: Pick<Copy, 'origin' | 'folder'>): SourceOrigin {
  return { ...origin, subfolder: [origin.subfolder, folder].filter(Boolean).join('/') || undefined };
}
