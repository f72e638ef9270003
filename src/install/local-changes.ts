import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sample } from '../base/text/words.js';
import type { Files } from '../base/tree/file.js';
import { foldersOf } from '../base/tree/file.js';
import { childPath } from '../base/tree/tree.js';
import type { Bundle } from '../model/contract/bundle.js';
import type { Claim, Sighting, Site } from '../model/contract/installer.js';
import type { Diagnostic } from '../model/diagnostics/diagnostic.js';
import { diagnostic } from '../model/diagnostics/diagnostic.js';
import { GENERATED_FOLDER } from '../model/settings.js';
import { entryName, isRevised, standingOf } from './claims.js';
import type { Client } from './client.js';
import { differingIn } from './confirm.js';
import { copiesOf, isReproduced } from './drift.js';
import type { Placement } from './receipt.js';
import { isThere, namesIn } from './safe-write.js';
import { markedFiles } from './site.js';

/** What running or browsing a plugin leaves, and makes again. */
const LITTER = /(?:^|\/)(?:__pycache__|node_modules|\.venv|\.DS_Store|Thumbs\.db)$/;
const MOST_NAMED = 20;

export interface Placed {
  placement: Placement;
  /** Made anew from plugport's copy, unless that is damaged. */
  bundle?: Bundle;
  sighting?: Sighting;
}

/** What someone has changed in an installed plugin, and would lose with it. `next` are the claims that follow it. */
export function findLocalChanges(
  { adapter, installer }: Client,
  site: Site,
  { placement, bundle, sighting }: Placed,
  next: readonly Claim[] = [],
): Diagnostic[] {
  const found: string[] = [];
  for (const claim of placement.claims) {
    if (claim.kind === 'entry' && isRevised(claim, next) && standingOf(claim, site) === 'changed')
      found.push(`${claim.path} will lose the changes to ${entryName(claim)}.`);
  }
  const copies = copiesOf(site, placement, sighting).filter((copy) => copy === sighting?.folder || site.owns(copy));
  for (const folder of [site.folder, ...copies].filter(existsSync)) {
    if (!bundle) break;
    const isExact = isReproduced(placement, bundle);
    const isSomeones = (path: string) => isExact || !path.startsWith(`${GENERATED_FOLDER}/`);
    const added = addedTo(folder, markedFiles(bundle, site)).filter(
      (path) => isSomeones(path) && !(folder !== site.folder && installer?.addsToCopy?.test(path)),
    );
    const edited = differingIn(folder, bundle.files).filter((path) => isSomeones(path) && isThere(join(folder, path)));
    if (added.length > 0) found.push(`${folder} will lose what was added to it: ${sample(added, MOST_NAMED)}.`);
    if (edited.length > 0) {
      const cause = isExact ? 'the edits to' : 'edits, or what another version of plugport wrote, in';
      found.push(`${folder} will lose ${cause} ${sample(edited, MOST_NAMED)}.`);
    }
  }
  return found.map((message) => diagnostic('local-changes-replaced', message, { target: adapter.id }));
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
