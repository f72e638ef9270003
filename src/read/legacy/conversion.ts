import { asObject, type Json, type JsonObject, mapValues, own } from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';
import { type Files, foldersOf, type PluginFile } from '../../base/tree/file.js';
import { insidePath, REFUSALS } from '../../base/tree/tree.js';
import type { Adapter } from '../../model/contract/adapter.js';
import {
  type Change,
  dropped,
  type LedgerEntry,
  type LedgerKind,
  ledgerEntry,
  translated,
} from '../../model/ledger.js';
import { anyOf, placeholdersFor } from '../../model/placeholders.js';
import { LEFT_OUT } from '../../model/plugin.js';
import { NAMESPACE, type Settings, type TargetOverride } from '../../model/settings.js';
import type { Reading } from '../document.js';
import { type LegacyClient, placeOf, type View } from './views.js';

/**
 * - `package`: a clean portable package, with each client's parts in that client's folder.
 * - `reading`: the same with the parts where they are, so that reports name the source's paths.
 * - `in-place`: nothing moves, and each client's manifest keeps its own fields.
 * - `extras`: the portable files stand, and the manifests beside them only add to the settings.
 */
export type Purpose = 'package' | 'reading' | 'in-place' | 'extras';

export interface Converting extends Reading {
  purpose: Purpose;
  adapters: readonly Adapter[];
  clients: readonly LegacyClient[];
  views: readonly View[];
  /** The portable manifest of a source that has one. */
  portable?: JsonObject;
  /** The source's files that ship. */
  source: Files;
}

/** A portable package in the making. Each step accounts for what it takes from the source. */
export class Conversion {
  readonly files: Map<string, PluginFile>;
  readonly ledger: LedgerEntry[] = [];
  readonly settings: Settings;
  /** The other clients' namespaces in the manifest. */
  readonly extensions: Record<string, JsonObject>;
  /** The manifests and server lists whose contents the portable files now hold. */
  readonly absorbed = new Set<string>();
  /** For each file that moved, its path in the source. */
  readonly movedFrom = new Map<string, string>();
  /** The target that reads each list of servers first, if any does. */
  readonly serverLists = new Map<string, string | undefined>();
  /** For each view, the fields that no step has taken yet. */
  readonly #untaken: Map<View, Map<string, Json | undefined>>;
  #sourceFolders: Set<string> | undefined;

  constructor(readonly context: Converting) {
    const written = mapValues(asObject(context.portable?.extensions), asObject);
    const { [NAMESPACE]: settings = {}, ...extensions } = structuredClone(written);
    this.settings = settings;
    this.extensions = extensions;
    this.files = new Map(context.source);
    this.#untaken = new Map(context.views.map((view) => [view, new Map(Object.entries(view.fields))]));
  }

  get moves(): boolean {
    return this.context.purpose === 'package' || this.context.purpose === 'reading';
  }

  override({ adapter }: LegacyClient): TargetOverride {
    this.settings.overrides ??= {};
    this.settings.overrides[adapter.id] ??= {};
    return this.settings.overrides[adapter.id] as TargetOverride;
  }

  /** Keeps a field for the client's own manifest. What the settings say already stands. */
  keepField(view: LegacyClient, key: string, value: Json | undefined): void {
    const override = this.override(view);
    override.fields = { ...override.fields, [key]: own(override.fields, key) ?? value };
  }

  take(view: View, key: string): Json | undefined {
    const value = this.#untaken.get(view)?.get(key);
    this.#untaken.get(view)?.delete(key);
    return value;
  }

  /** Puts back a field that a step has taken and changed. */
  leave(view: View, key: string, value: Json): void {
    this.#untaken.get(view)?.set(key, value);
  }

  untaken(view: View): JsonObject {
    return Object.fromEntries(this.#untaken.get(view) ?? []);
  }

  record(kind: LedgerKind, name: string, changes: readonly Change[] = []): void {
    this.ledger.push(ledgerEntry(kind, name, changes));
  }

  absorb(path: string, reason: string): void {
    if (this.absorbed.has(path)) return;
    this.absorbed.add(path);
    this.files.delete(path);
    this.record('file', path, [translated(reason)]);
  }

  move(from: string, to: string): void {
    this.files.set(to, this.files.get(from) as PluginFile);
    this.leaveFor(from, to);
  }

  /** Takes a file away from a path, and accounts for it being at another. */
  leaveFor(from: string, to: string): void {
    this.files.delete(from);
    this.movedFrom.set(to, this.movedFrom.get(from) ?? from);
    this.record('file', from, [translated(`It moves to ${to}.`)]);
  }

  /** The path from the root that a manifest declares, or `undefined` once its absence has been reported. */
  declaredPath(view: View, field: string, declared: string): string | undefined {
    const { tree, findings, adapters, source } = this.context;
    const path = insidePath(declared.replace(anyOf(placeholdersFor('root', adapters)), '.'));
    if (path === '' || (path && source.has(path))) return path;
    this.#sourceFolders ??= foldersOf(source);
    if (path && this.#sourceFolders.has(path)) return path;
    if (view.borrowedFrom) return undefined;
    const entry = tree.entry(path ?? '..');
    const refusal = entry.kind === 'refused' ? entry.refusal : undefined;
    const absence = entry.leftOut ? `does not ship: ${LEFT_OUT[entry.leftOut]}` : 'holds nothing that ships';
    const cause = refusal ? REFUSALS[refusal] : entry.kind === 'missing' ? 'does not exist' : absence;
    const message = `${view.adapter.label}'s "${field}" names ${quote(declared)}, which ${cause}.`;
    const hint = refusal === 'outside' ? 'Copy it into the plugin, and name the copy.' : undefined;
    const code = refusal === 'unfetched' ? 'submodule-missing' : 'declared-path-missing';
    findings.report(code, placeOf(view, field), message, { hint });
    this.record('field', `${view.adapter.id}.${field}`, [dropped(`${quote(declared)} ${cause}.`)]);
    return undefined;
  }
}
