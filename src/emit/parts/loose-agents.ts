import type { Adapter } from '../../model/contract/adapter.js';
import type { Bundle } from '../../model/contract/bundle.js';
import type { Draft } from '../../model/contract/draft.js';
import { type Change, degraded, type LedgerEntry, partKey } from '../../model/ledger.js';
import { GENERATED_FOLDER } from '../../model/settings.js';
import type { NeutralPart } from '../../model/vocabulary.js';
import { isRestricted } from './restrict.js';

export const looseFolder = (target: string) => `${GENERATED_FOLDER}/${target}/agents`;

/** The loss of whoever gets the bundle in another way than `install`. */
export function onlyByInstall(label: string): Change {
  return degraded(
    `${label} loads no agent from a plugin, so a user gets this one from \`plugport install\`, and not from a catalog.`,
  );
}

/** The bundle as it is accounted to a user whose loose agents are put in place. */
export function asInstalled(bundle: Bundle, { label }: Adapter): Bundle {
  const { reason } = onlyByInstall(label);
  const losses = bundle.losses.filter((loss) => loss.reason !== reason);
  const lossy = new Set(losses.map(partKey));
  const ledger = bundle.ledger.map((entry): LedgerEntry => {
    if (entry.kind !== 'agent' || !entry.reason?.includes(reason)) return entry;
    const outcome = lossy.has(partKey(entry)) ? entry.outcome : 'translated';
    return { ...entry, outcome, reason: entry.reason.replace(`${reason} `, '') };
  });
  return { ...bundle, ledger, losses };
}

/** Whether only a hook holds one of the bundle's agents to its tools. */
export function hasGuardedAgents({ carried, layout, ledger }: Bundle, { layouts }: Adapter): boolean {
  const isLoose = layouts.find(({ id }) => id === layout)?.traits.parts?.formats?.agent?.loose !== undefined;
  const staysAgent = (part: NeutralPart) =>
    ledger.find((entry) => partKey(entry) === partKey(part))?.as?.kind !== 'skill';
  return isLoose && carried.some(({ part }) => part.kind === 'agent' && isRestricted(part) && staysAgent(part));
}

/** The fields that an agent keeps because it is written for this very client. */
export function ownKeysOf({ traits, context }: Draft, { kind, dialect }: NeutralPart): readonly string[] {
  const isOwn = kind === 'agent' && dialect === context.owner.id;
  return (isOwn && traits.parts?.formats?.agent?.loose?.ownKeys) || [];
}
