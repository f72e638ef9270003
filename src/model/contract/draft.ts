import type { JsonObject } from '../../base/text/json.js';
import { jsonFile, type PluginFile } from '../../base/tree/file.js';
import type { ConfinedStart } from '../confinement.js';
import type { Code } from '../diagnostics/codes.js';
import type { Place } from '../diagnostics/diagnostic.js';
import { type Change, type LedgerEntry, type LedgerKind, ledgerEntry, losesBehaviour } from '../ledger.js';
import type { Input, Part, Plugin, Skill } from '../plugin.js';
import type { LauncherChoice, TargetOverride } from '../settings.js';
import { MANIFEST_FILE } from '../standard.js';
import type { Adapter, Layout, Remark } from './adapter.js';
import type { CarriedPart, Loss, WindowsGap } from './bundle.js';
import type { ClientServer } from './client-server.js';
import { ownFields } from './own-files.js';
import type { Traits } from './traits.js';

export interface EmitContext {
  plugin: Plugin;
  /** The target. */
  adapter: Adapter;
  /** The adapter whose settings and overlay apply: the target's own, or the one that it is an alias of. */
  owner: Adapter;
  adapters: readonly Adapter[];
  launcher: LauncherChoice;
  /** Where the bundle will lie, when its programs are to start through the wrapper. */
  confinedAt?: string;
  digest(): string;
  /** Drafts the bundle with names in text as written, to learn what becomes of each part. A rehearsal has none. */
  rehearse?(): Draft;
}

/** A loss that is too grave to stand only in the ledger. */
export interface Warning {
  code: Code;
  place: Place;
  message: string;
  hint?: string;
}

/** A bundle in the making, for one layout. */
export class Draft {
  readonly plugin: Plugin;
  readonly traits: Traits;
  readonly label: string;
  readonly override: TargetOverride;
  /** The plugin's name as this client takes it. */
  readonly name: string;
  /** Fields of the client's own manifest that the author supplied. */
  readonly fields: JsonObject;

  readonly files = new Map<string, PluginFile>();
  readonly ledger: LedgerEntry[] = [];
  readonly losses: Loss[] = [];
  readonly warnings: Warning[] = [];
  readonly windowsGaps: WindowsGap[] = [];
  readonly skills: (Skill & { userOnly?: boolean })[] = [];
  readonly servers: ClientServer[] = [];
  /** The inputs that the manifest should declare. */
  readonly inputs: Input[] = [];
  /** The parts that this bundle carries, each with its path in the bundle. */
  readonly parts: (Part & { placedAt?: string })[] = [];
  readonly carried: CarriedPart[] = [];
  /** What the wrapper starts, by key. */
  readonly confined = new Map<string, ConfinedStart>();
  /** A portable layout holds a workaround, so the package is no longer equivalent. */
  patched = false;

  constructor(
    readonly context: EmitContext,
    readonly layout: Layout,
  ) {
    const { plugin, owner, adapter } = context;
    this.plugin = plugin;
    this.traits = layout.traits;
    this.label = adapter.label;
    this.override = plugin.settings.overrides?.[owner.id] ?? {};
    this.fields = ownFields(plugin, owner);
    const name = this.override.name ?? plugin.manifest.name;
    this.name = this.traits.illegalInName ? name.replace(this.traits.illegalInName, '-') : name;
  }

  /** The plugin's version, or one derived from its content where the client demands one. */
  get version(): string | undefined {
    const { version } = this.plugin.manifest;
    return version || !this.traits.requiresVersion ? version : `0.0.0-h${this.context.digest().slice(3, 15)}`;
  }

  putJson(path: string, value: unknown): void {
    this.files.set(path, jsonFile(value));
  }

  /** Warns that what this layout writes passes a limit of the client. */
  warnOfLimit({ place = { file: MANIFEST_FILE }, ...remark }: Remark): void {
    this.warnings.push({ code: 'target-limit', place, ...remark });
  }

  record(kind: LedgerKind, name: string, changes: readonly Change[] = [], as?: LedgerEntry['as']): void {
    const entry = ledgerEntry(kind, name, changes);
    this.ledger.push(as ? { ...entry, as } : entry);
    for (const change of changes) {
      const isMoot = entry.outcome === 'dropped' && change.outcome !== 'dropped';
      if (losesBehaviour(change) && !isMoot) this.losses.push({ kind, name, ...change });
    }
  }
}
