import type { Adapter } from '../../model/contract/adapter.js';
import type { Bundle } from '../../model/contract/bundle.js';
import type { Draft } from '../../model/contract/draft.js';
import { partKey } from '../../model/ledger.js';
import { GENERATED_FOLDER } from '../../model/settings.js';
import type { NeutralPart } from '../../model/vocabulary.js';
import { isRestricted } from './restrict.js';

export const looseFolder = (target: string) => `${GENERATED_FOLDER}/${target}/agents`;

/** Whether only a hook holds one of the bundle's agents to its tools. */
export function hasGuardedAgents({ carried, layout, ledger }: Bundle, { layouts }: Adapter): boolean {
  const isGuarded = layouts.find(({ id }) => id === layout)?.traits.parts?.formats?.agent?.loose?.guard !== undefined;
  const staysAgent = (part: NeutralPart) =>
    ledger.find((entry) => partKey(entry) === partKey(part))?.as?.kind !== 'skill';
  return isGuarded && carried.some(({ part }) => part.kind === 'agent' && isRestricted(part) && staysAgent(part));
}

/** The fields that an agent keeps because it is written for this very client. */
export function ownKeysOf({ traits, context }: Draft, { kind, dialect }: NeutralPart): readonly string[] {
  const isOwn = kind === 'agent' && dialect === context.owner.id;
  return (isOwn && traits.parts?.formats?.agent?.loose?.ownKeys) || [];
}
