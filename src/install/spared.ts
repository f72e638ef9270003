import type { Json } from '../text/json.js';
import { filterEntries, isObject, isSameJson, mapValues, unlessEmpty } from '../text/json.js';
import { isSameClaim, standingOf } from './claims.js';
import type { Claim, EntryClaim, Site } from './installer.js';
import type { Placement } from './receipt.js';
import { parseSettings, removeEntry } from './settings/edit.js';
import { SettingsFile } from './settings/file.js';

/**
 * Only what was missing is claimed, and only claims are ever written or taken back. So an entry that the user's
 * settings held before keeps its bytes. One that means something else stays a claim, which cannot be asserted.
 */
export function spareUsersEntries(
  wanted: readonly Claim[],
  ours: readonly Claim[],
  site: Site,
): Pick<Placement, 'claims' | 'spared'> {
  const spared = wanted.filter(
    (claim): claim is EntryClaim =>
      claim.kind === 'entry' &&
      !ours.some((held) => isSameClaim(claim, held)) &&
      ['held', 'changed'].includes(standingOf(claim, site)),
  );
  return { claims: wanted.filter((claim) => !spared.includes(claim as EntryClaim)), spared: unlessEmpty(spared) };
}

/** Runs a client's own commands, and undoes what they do to the user's entries. */
export async function sparing({ spared = [] }: Placement, commands: () => Promise<void> | undefined): Promise<void> {
  const files = [...new Set(spared.map(({ path }) => path))].map((path) => new SettingsFile(path));
  try {
    await commands();
  } finally {
    for (const before of files) {
      const after = new SettingsFile(before.path);
      const entries = spared.filter(({ path }) => path === before.path);
      // Any other change may be one that the user made meanwhile.
      if (isSameJson(apartFrom(entries, before), apartFrom(entries, after))) before.restore();
    }
  }
}

function apartFrom(entries: readonly EntryClaim[], file: SettingsFile): Json | undefined {
  return file.attempt(() => {
    const text = entries.reduce((rest, entry) => removeEntry(file.syntax, rest, entry), file.text ?? '');
    return withoutEmptyMaps(parseSettings(file.syntax, text));
  });
}

function withoutEmptyMaps(value: Json | undefined): Json | undefined {
  if (!isObject(value)) return value;
  return unlessEmpty(filterEntries(mapValues(value, withoutEmptyMaps), (_, member) => member !== undefined));
}
