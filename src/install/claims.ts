import { isObject, isSameJson, type Json, own } from '../base/text/json.js';
import { quote } from '../base/text/words.js';
import { type Files, textOf } from '../base/tree/file.js';
import type { Claim, EntryClaim, Site, Switch } from '../model/contract/installer.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { regularFile } from '../pack/find-release.js';
import { isThere, linkTarget, removeFile, removeFolder, replaceFolder, writeAtomically } from './safe-write.js';
import type { Scaffolding } from './scaffolding.js';
import { addEntry, memberFor, removeEntry, unmakeContainers, valueAt } from './settings/edit.js';
import { SettingsFile } from './settings/file.js';

/** How a claim stands on disk. `foreign` means that something else has its place. */
export function standingOf(claim: Claim, site: Site): 'held' | 'changed' | 'missing' | 'foreign' {
  if (claim.kind === 'entry') {
    const root = new SettingsFile(claim.path).value;
    if (memberFor(root, claim) === undefined) return 'missing';
    const found = claim.key === undefined ? claim.value : valueAt(root, [...claim.at, claim.key]);
    if (claim.isSwitch || claim.isAdjustable) return isSameJson(found, claim.value) ? 'held' : 'changed';
    return includes(found, claim.value) ? 'held' : 'foreign';
  }
  if (!isThere(claim.path)) return 'missing';
  if (claim.kind === 'folder') return site.owns(claim.path) ? 'held' : 'foreign';
  const text = textOf(regularFile(claim.path)) ?? '';
  if (text === claim.text) return 'held';
  return headingOf(text) === headingOf(claim.text) ? 'changed' : 'foreign';
}

const headingOf = (text: string) => text.replace(/^---\r?\n/, '').split(/\r?\n/, 1)[0];

/** Whether `found` has all that `written` has. A client may add options of its own to an entry. */
export function includes(found: Json | undefined, written: Json | undefined): boolean {
  return isObject(found) && isObject(written)
    ? Object.entries(written).every(([key, value]) => includes(own(found, key), value))
    : isSameJson(found, written);
}

export function isSameClaim(a: Claim, b: Claim): boolean {
  if (a.kind !== 'entry' || b.kind !== 'entry') return a.path === b.path;
  return a.path === b.path && isSameJson([a.at, a.key ?? a.value], [b.at, b.key ?? b.value]);
}

/** Throws whatever asserting the claim would, and writes nothing. */
export function rehearse(claim: Claim, site: Site): void {
  const standing = standingOf(claim, site);
  if (standing === 'foreign') throw claim.kind === 'entry' ? entryTaken(claim) : pathTaken(claim.path);
  if (claim.kind !== 'entry' || standing === 'held') return;
  const file = new SettingsFile(claim.path);
  withEntry(file, claim);
  file.assertWritable();
}

const pathTaken = (path: string) => notOurs(`${path} is there already, and plugport did not put it there.`);

export function entryTaken(entry: Pick<EntryClaim, 'path' | 'at' | 'key'>): PlugportError {
  return notOurs(
    `${entry.path} already has ${entryName(entry)}, and plugport did not put it there.`,
    'Rename or remove that entry, or leave this client out with --target.',
  );
}

export function entryName({ at, key }: Pick<EntryClaim, 'at' | 'key'>): string {
  const name = key === undefined ? 'the entry' : quote(key);
  return at.length > 0 ? `${name} in ${at.join('.')}` : name;
}

/** Whether a new version asks for another value than that which the user may have adjusted. */
export function isRevised(old: Claim, next: readonly Claim[]): boolean {
  return old.kind === 'entry' && old.isAdjustable === true && !next.some((claim) => isSameJson(claim, old));
}

export function notOurs(message: string, hint?: string): PlugportError {
  return new PlugportError('plugin-not-ours', message, { hint });
}

/** Writes what plugport owns in a client's folders. */
export function assertClaim(claim: Claim, site: Site, scaffolding: Scaffolding, bundle: Files, state: Switch): void {
  const standing = standingOf(claim, site);
  if (standing === 'foreign') rehearse(claim, site);
  if (claim.kind !== 'entry') {
    scaffolding.makeParents(claim.path);
    if (claim.kind === 'folder') replaceFolder(claim.path, bundle);
    else if (standing !== 'held') writeAtomically(claim.path, claim.text);
    return;
  }
  const isUsersChoice = standing === 'changed' ? !state.fresh : claim.isSwitch && !state.enabled;
  if (standing === 'held' || isUsersChoice) return;
  const [file, path] = [new SettingsFile(claim.path), linkTarget(claim.path)];
  const { text, made } = withEntry(file, claim);
  scaffolding.makeParents(path);
  scaffolding.record([
    ...(file.text === undefined ? [{ kind: 'file', path, skeleton: claim.skeleton ?? '' } as const] : []),
    ...made.map((container) => ({ kind: 'container', path, ...container }) as const),
  ]);
  file.write(text);
}

export function withdrawClaim(claim: Claim, site: Site, scaffolding: Scaffolding): void {
  if (standingOf(claim, site) === 'foreign') return;
  if (claim.kind === 'entry') withdrawEntry(claim, scaffolding);
  else (claim.kind === 'folder' ? removeFolder : removeFile)(claim.path);
  scaffolding.removeEmptyFolders();
}

function withdrawEntry(claim: EntryClaim, scaffolding: Scaffolding): void {
  const [file, path] = [new SettingsFile(claim.path), linkTarget(claim.path)];
  const made = scaffolding.all().filter((scaffold) => scaffold.path === path);
  const containers = made.filter((scaffold) => scaffold.kind === 'container');
  const { text, kept } = file.attempt(() =>
    unmakeContainers(file.syntax, removeEntry(file.syntax, file.text ?? '', claim), containers),
  );
  const isUnneeded =
    file.text === undefined || made.some((scaffold) => scaffold.kind === 'file' && scaffold.skeleton === text);
  if (isUnneeded) removeFile(path);
  else file.write(text);
  scaffolding.forget(isUnneeded ? made : containers.filter((container) => !kept.includes(container)));
}

export function withEntry(file: SettingsFile, claim: EntryClaim): ReturnType<typeof addEntry> {
  return file.attempt(() => {
    const text = file.text ?? claim.skeleton ?? '';
    const without = removeEntry(file.syntax, text, claim);
    const added = addEntry(file.syntax, without, claim);
    // A container that only looks blank between the two edits is not one that was found so.
    return without === text ? added : { ...added, made: [] };
  });
}
