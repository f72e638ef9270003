import { unique } from '../../base/lists.js';
import { didYouMean, sample } from '../../base/text/words.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { isPart, type PartId } from '../../model/ledger.js';
import type { Plugin } from '../../model/plugin.js';
import { allParts, neutralParts } from '../parts/read.js';

const OVERLAID_SKILL = /^dev\.plugport\/[^/]+\/skills\/([^/]+)\/SKILL\.md$/;

/** The names of a plugin's parts of one kind. */
export type NamesOfKind = (kind: string) => string[];

/** A part that was lost in reading counts, since it has an error of its own. */
export function partNames(plugin: Plugin, adapters: readonly Adapter[]): NamesOfKind {
  const overlaid = [...plugin.files.keys()].flatMap((path) => OVERLAID_SKILL.exec(path)?.[1] ?? []);
  const parts: PartId[] = [
    ...[...plugin.skills.map(({ name }) => name), ...overlaid].map((name) => ({ kind: 'skill' as const, name })),
    ...plugin.servers.map(({ name }) => ({ kind: 'server' as const, name })),
    ...allParts(neutralParts(plugin, adapters)),
    ...plugin.losses.filter(isPart),
  ];
  return (kind) => unique(parts.filter((part) => part.kind === kind).map(({ name }) => name));
}

export function suggestName(name: string, known: readonly string[]): string | undefined {
  return didYouMean(name, known) ?? (known.length > 0 ? `It has ${sample(known, 8)}.` : undefined);
}
