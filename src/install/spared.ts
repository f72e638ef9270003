import { groupBy } from '../base/lists.js';
import { filterEntries, isObject, isSameJson, type Json, mapValues, unlessEmpty } from '../base/text/json.js';
import type { Claim, EntryClaim, Site } from '../model/contract/installer.js';
import { includes, isSameClaim, standingOf, withEntry } from './claims.js';
import type { Placement } from './receipt.js';
import { parseSettings, removeEntry, valueAt } from './settings/edit.js';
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
export async function sparing(
  entries: readonly EntryClaim[],
  commands: () => Promise<unknown> | undefined,
): Promise<void> {
  const files = [...groupBy(entries, ({ path }) => path)].map(([path, inFile]) => ({
    before: new SettingsFile(path),
    inFile,
  }));
  try {
    await commands();
  } finally {
    for (const { before, inFile } of files) putBack(before, inFile);
  }
}

function putBack(before: SettingsFile, entries: readonly EntryClaim[]): void {
  const after = new SettingsFile(before.path);
  // A client that writes the file anew may drop other keys too. What is new, though, may be the user's own edit.
  if (includes(apartFrom(entries, before) ?? {}, apartFrom(entries, after) ?? {})) {
    before.restore();
    return;
  }
  for (const entry of entries) {
    const valueIn = (file: SettingsFile) => valueAt(file.value, [...entry.at, entry.key ?? '']);
    const [file, value] = [new SettingsFile(before.path), valueIn(before)];
    if (value !== undefined && !isSameJson(value, valueIn(file))) file.write(withEntry(file, { ...entry, value }).text);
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
