import { PlugportError } from '../diagnostics/error.js';
import { regularFile } from '../pack/find-release.js';
import { isSameJson } from '../text/json.js';
import type { Files } from '../tree/file.js';
import { textOf } from '../tree/file.js';
import type { Claim, EntryClaim, Site, Switch } from './installer.js';
import { isThere, linkTarget, removeFile, removeFolder, replaceFolder, writeAtomically } from './safe-write.js';
import type { Scaffolding } from './scaffolding.js';
import { addEntry, memberFor, removeEntry, unmakeContainers, valueAt } from './settings/edit.js';
import { SettingsFile } from './settings/file.js';

/** How a claim stands on disk. `foreign` means that something else has its place. */
export function standingOf(claim: Claim, site: Site): 'held' | 'changed' | 'missing' | 'foreign' {
  if (claim.kind === 'entry') {
    const root = new SettingsFile(claim.path).value;
    if (memberFor(root, claim) === undefined) return 'missing';
    const isAsWritten = claim.key === undefined || isSameJson(valueAt(root, [...claim.at, claim.key]), claim.value);
    return isAsWritten ? 'held' : 'changed';
  }
  if (!isThere(claim.path)) return 'missing';
  if (claim.kind === 'folder') return site.owns(claim.path) ? 'held' : 'foreign';
  const text = textOf(regularFile(claim.path)) ?? '';
  if (text === claim.text) return 'held';
  return text.split(/\r?\n/, 1)[0] === claim.text.split('\n', 1)[0] ? 'changed' : 'foreign';
}

export function isSameClaim(a: Claim, b: Claim): boolean {
  if (a.kind !== 'entry' || b.kind !== 'entry') return a.path === b.path;
  return a.path === b.path && isSameJson([a.at, a.key ?? a.value], [b.at, b.key ?? b.value]);
}

/** Throws whatever asserting the claim would, and writes nothing. */
export function rehearse(claim: Claim, site: Site): void {
  const standing = standingOf(claim, site);
  if (standing === 'foreign') throw notOurs(`${claim.path} is there already, and plugport did not put it there.`);
  if (claim.kind !== 'entry' || standing === 'held') return;
  const file = new SettingsFile(claim.path);
  withEntry(file, claim);
  file.assertWritable();
}

export function notOurs(message: string, hint?: string): PlugportError {
  return new PlugportError('plugin-not-ours', message, { hint });
}

/** Writes and takes back what plugport owns in the clients' folders. */
export class Claims {
  constructor(
    private readonly site: Site,
    private readonly scaffolding: Scaffolding,
  ) {}

  assert(claim: Claim, bundle: Files, { enabled, fresh }: Switch): void {
    const standing = standingOf(claim, this.site);
    if (claim.kind !== 'entry') {
      rehearse(claim, this.site);
      this.scaffolding.makeParents(claim.path);
      if (claim.kind === 'folder') replaceFolder(claim.path, bundle);
      else if (standing !== 'held') writeAtomically(claim.path, claim.text);
      return;
    }
    const isUsersChoice = claim.isSwitch && (standing === 'changed' ? !fresh : !enabled);
    if (standing === 'held' || isUsersChoice) return;
    const [file, path] = [new SettingsFile(claim.path), linkTarget(claim.path)];
    const { text, made } = withEntry(file, claim);
    this.scaffolding.makeParents(path);
    this.scaffolding.record([
      ...(file.text === undefined ? [{ kind: 'file', path, skeleton: claim.skeleton ?? '' } as const] : []),
      ...made.map((container) => ({ kind: 'container', path, ...container }) as const),
    ]);
    file.write(text);
  }

  withdraw(claim: Claim): void {
    if (claim.kind === 'entry') this.#withdrawEntry(claim);
    else if (standingOf(claim, this.site) !== 'foreign')
      (claim.kind === 'folder' ? removeFolder : removeFile)(claim.path);
    this.scaffolding.removeEmptyFolders();
  }

  #withdrawEntry(claim: EntryClaim): void {
    const [file, path] = [new SettingsFile(claim.path), linkTarget(claim.path)];
    const made = this.scaffolding.all().filter((scaffold) => scaffold.path === path);
    const containers = made.filter((scaffold) => scaffold.kind === 'container');
    const { text, kept } = file.attempt(() =>
      unmakeContainers(file.syntax, removeEntry(file.syntax, file.text ?? '', claim), containers),
    );
    const isUnneeded =
      file.text === undefined || made.some((scaffold) => scaffold.kind === 'file' && scaffold.skeleton === text);
    if (isUnneeded) removeFile(path);
    else file.write(text);
    this.scaffolding.forget(isUnneeded ? made : containers.filter((container) => !kept.includes(container)));
  }
}

function withEntry(file: SettingsFile, claim: EntryClaim): ReturnType<typeof addEntry> {
  return file.attempt(() => {
    const text = file.text ?? claim.skeleton ?? '';
    const without = removeEntry(file.syntax, text, claim);
    const added = addEntry(file.syntax, without, claim);
    // A container that only looks blank between the two edits is not one that was found so.
    return without === text ? added : { ...added, made: [] };
  });
}
