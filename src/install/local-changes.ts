import { cpSync, existsSync, lstatSync, mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { unique } from '../base/lists.js';
import { sample } from '../base/text/words.js';
import { type Files, foldersOf } from '../base/tree/file.js';
import { childPath } from '../base/tree/tree.js';
import type { Bundle } from '../model/contract/bundle.js';
import type { Claim, Sighting, Site } from '../model/contract/installer.js';
import { GENERATED_FOLDER } from '../model/settings.js';
import { entryName, isRevised, standingOf } from './claims.js';
import type { Client } from './client.js';
import { differingIn } from './confirm.js';
import { copiesOf, isReproduced } from './drift.js';
import type { Placement } from './receipt.js';
import { linkTarget, namesIn } from './safe-write.js';
import { markedFiles } from './site.js';

/** What running or browsing a plugin leaves, and makes again. */
const LITTER = /(?:^|\/)(?:__pycache__|node_modules|\.venv|\.DS_Store|Thumbs\.db)$/;
const MOST_NAMED = 20;

interface Placed {
  placement: Placement;
  /** Made anew from plugport's copy, unless that is damaged. */
  bundle?: Bundle;
  sighting?: Sighting;
}

export interface LocalChange {
  message: string;
  folder: string;
  /** From `folder`. */
  paths: string[];
}

/** What someone has changed in an installed plugin, and would lose with it. `next` are the claims that follow it. */
export function findLocalChanges(
  { installer }: Client,
  site: Site,
  { placement, bundle, sighting }: Placed,
  next: readonly Claim[] = [],
): LocalChange[] {
  const found: LocalChange[] = [];
  for (const claim of placement.claims) {
    const isReplaced = claim.kind === 'file' || isRevised(claim, next);
    if (!isReplaced || standingOf(claim, site) !== 'changed') continue;
    const what = claim.kind === 'entry' ? `the changes to ${entryName(claim)}` : 'the edits to it';
    const [message, file] = [`${claim.path} will lose ${what}.`, linkTarget(claim.path)];
    found.push({ message, folder: dirname(file), paths: [basename(file)] });
  }
  const copies = copiesOf(site, placement, sighting).filter((copy) => copy === sighting?.folder || site.owns(copy));
  for (const folder of [site.folder, ...copies].filter(existsSync)) {
    const lose = (what: string, paths: string[]) => {
      const message = `${folder} will lose ${what} ${sample(paths, MOST_NAMED)}.`;
      if (paths.length > 0) found.push({ message, folder, paths });
    };
    if (!bundle) {
      lose("any edits, which plugport's damaged copy cannot show, to", addedTo(folder, new Map()));
      continue;
    }
    const isExact = isReproduced(placement, bundle);
    const isSomeones = (path: string) => isExact || !path.startsWith(`${GENERATED_FOLDER}/`);
    const isClients = (path: string) => folder !== site.folder && installer?.addsToCopy?.test(path);
    const added = addedTo(folder, markedFiles(bundle, site)).filter((path) => isSomeones(path) && !isClients(path));
    const edited = differingIn(folder, bundle.files).filter(
      (path) => isSomeones(path) && existsSync(join(folder, path)),
    );
    lose('what was added to it:', added);
    lose(isExact ? 'the edits to' : 'edits, or what another version of plugport wrote, in', edited);
  }
  return found;
}

/** What has to be copied to where before a client is changed. */
export interface Rescue extends LocalChange {
  to: string;
}

/** Gives each folder that has changes a place of its own below `saved`. */
export function planRescues(changes: readonly LocalChange[], saved: string): Rescue[] {
  const folders = unique(changes.map(({ folder }) => folder));
  return changes.map((change) => ({ ...change, to: join(saved, String(folders.indexOf(change.folder) + 1)) }));
}

export function rescue({ folder, paths, to }: Rescue): void {
  // Such files often hold keys.
  mkdirSync(to, { recursive: true, mode: 0o700 });
  const hasContents = (path: string) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats !== undefined && !stats.isSocket() && !stats.isFIFO();
  };
  const copying = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter: hasContents };
  for (const path of paths) cpSync(join(folder, path), join(to, path), copying);
}

/** The topmost paths that are none of the files. */
function addedTo(root: string, files: Files): string[] {
  const folders = foldersOf(files);
  const below = (folder: string): string[] =>
    namesIn(join(root, folder))
      .map((name) => childPath(folder, name))
      .flatMap((path) => (folders.has(path) ? below(path) : files.has(path) || LITTER.test(path) ? [] : [path]));
  return below('');
}
