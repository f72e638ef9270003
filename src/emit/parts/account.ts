import { groupBy, uniqueBy } from '../../base/lists.js';
import { quote, sentenceList } from '../../base/text/words.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { Draft } from '../../model/contract/draft.js';
import { type Change, dropped, type LedgerKind, ledgerEntry, partKey } from '../../model/ledger.js';
import type { Part } from '../../model/plugin.js';
import { adapterFor } from '../../model/registry.js';
import type { Hook, NeutralPart, NeutralParts } from '../../model/vocabulary.js';
import { allParts, placeOf } from '../../read/parts/read.js';
import { partsBySource } from '../inventory.js';

/** What became of one part. */
export interface Fate {
  changes: Change[];
  /** What the client lists it as. */
  as?: { kind: LedgerKind; name: string };
  ownFiles?: readonly string[];
  /** The author chose the loss, or another part makes up for it. */
  accepted?: boolean;
  /** It is carried, and can no longer block. */
  disarmed?: boolean;
}

type AccountedPart = NeutralPart | Part;

export const lost = (reason: string): Fate => ({ changes: [dropped(reason)] });
export const waived = (reason: string): Fate => ({ ...lost(reason), accepted: true });
export const isLost = ({ changes }: Fate) => changes.some(({ outcome }) => outcome === 'dropped');

/** One ledger entry for each name: the version that is settled first stands for those in other dialects. */
export class PartAccount {
  readonly parts: readonly NeutralPart[];
  /** The files and fields that hold them, or that stand for themselves. Language servers are accounted for apart. */
  readonly sources: readonly Part[];
  readonly #bySource: ReadonlyMap<Part, NeutralPart[]>;
  readonly #fates = new Map<string, [AccountedPart, Fate]>();

  constructor(
    private readonly draft: Draft,
    private readonly read: NeutralParts,
  ) {
    this.parts = allParts(read);
    this.sources = draft.plugin.parts.filter(({ kind }) => kind !== 'lsp');
    this.#bySource = groupBy(this.parts, ({ source }) => source);
  }

  /** What one file, or one field of a manifest, holds. */
  partsIn(source: Part): readonly NeutralPart[] {
    return this.#bySource.get(source) ?? [];
  }

  whyUnreadable(source: Part): string | undefined {
    const cause = this.read.unreadable.find((part) => part.source === source)?.cause;
    return cause && `It ${cause}.`;
  }

  isSettled(part: AccountedPart): boolean {
    return this.#fates.has(partKey(part));
  }

  settle(part: AccountedPart, fate: Fate): void {
    if (!this.isSettled(part)) this.#fates.set(partKey(part), [part, fate]);
  }

  /** Whether the settings omit it, by its kind, its name or its file. */
  isOmitted(part: AccountedPart): boolean {
    const { kind, name } = part;
    const names = 'source' in part ? [name, part.ownName ?? name, part.source.name] : [name];
    return [kind, ...names.map((each) => `${kind}:${each}`)].some((item) => this.draft.override.omit?.includes(item));
  }

  /** The portable package holds every part, and promises nothing about any. */
  storeAll(): void {
    const { plugin, ledger, context } = this.draft;
    const parts = partsBySource(plugin, context.adapters).flatMap(([, held]) => held);
    for (const { kind, name, dialect } of uniqueBy(parts, partKey)) {
      ledger.push({ kind, name, outcome: 'kept', reason: `Stored for ${labelOf(this.draft, dialect)}; not portable.` });
    }
  }

  /** Writes the ledger entries, and warns of each guard that no longer guards. */
  close(): void {
    const { draft } = this;
    const guards: Hook[] = [];
    for (const [part, fate] of this.#fates.values()) {
      const { kind, name } = part;
      const place = 'source' in part ? placeOf(part) : { file: part.file };
      const changes = fate.changes.map((change) => ({ ...change, place: change.place ?? place }));
      const isRenamed = fate.as && (fate.as.kind !== kind || fate.as.name !== name);
      if (fate.accepted) draft.ledger.push({ ...ledgerEntry(kind, name, changes), cosmetic: true });
      else draft.record(kind, name, changes, isRenamed ? fate.as : undefined);
      if ('source' in part && !isLost(fate)) draft.carried.push({ part, ownFiles: fate.ownFiles });
      const isGone = !fate.accepted && (fate.disarmed || isLost(fate));
      if (isGone && 'canBlock' in part && part.canBlock) guards.push(part);
    }
    const [first] = guards;
    if (!first) return;
    const names = sentenceList(guards.map(({ name }) => name));
    draft.warnings.push({
      code: 'guard-lost',
      place: placeOf(first),
      message: `In ${draft.label}, nothing is blocked by ${guards.length > 1 ? 'the hooks' : 'the hook'} ${names}.`,
      hint: `Tell its users, or accept it with "omit": [${quote(`hook:${first.name}`)}] under overrides.${draft.context.owner.id}.`,
    });
  }
}

export function adapterOf({ context }: Draft, dialect: string): Adapter {
  return adapterFor(context.adapters, dialect) as Adapter;
}

export const formatsOf = (draft: Draft, dialect: string) => adapterOf(draft, dialect).dialect?.formats;

export const labelOf = (draft: Draft, dialect: string) => adapterOf(draft, dialect).label;

export const OMITTED = waived('The settings omit it for this target.');
