import type { Diagnostic } from '../diagnostics/diagnostic.js';
import { diagnostic } from '../diagnostics/diagnostic.js';
import type { Bundle } from '../emit/emit.js';
import type { Adapter } from '../model/adapter.js';
import { quote, sentenceList } from '../text/words.js';
import { DiskTree } from '../tree/disk.js';
import { memoryTree } from '../tree/tree.js';
import type { Client } from './client.js';
import type { ComponentNames } from './components.js';
import { bundleNames, componentNames } from './components.js';
import type { Sighting, Site } from './installer.js';

/** The names that other plugins in the client have taken, each with who wins there. */
export function findCollisions(
  { adapter, installer }: Client,
  site: Site,
  bundle: Bundle,
  sightings: readonly Sighting[],
): Diagnostic[] {
  const { label, id: target } = adapter;
  const ours = bundleNames(bundle, adapter);
  const ourPlace = sightings.findIndex((sighting) => sighting.ours);
  return sightings.flatMap((other, place) => {
    if (other.ours || !other.enabled) return [];
    if (other.name === site.name) {
      const message = `${label} has another plugin named ${quote(site.name)}${other.folder ? `, in ${other.folder}` : ''}, so it may load both.`;
      return [diagnostic('plugin-loaded-twice', message, { target })];
    }
    const theirs = namesOf(other, adapter);
    return (['skill', 'server'] as const).flatMap((kind) => {
      const precedence = installer?.clashes?.[kind];
      const shared = ours[kind].filter((name) => theirs[kind].includes(name));
      if (!precedence || shared.length === 0) return [];
      const wins = precedence({ ...site, place: ourPlace < 0 ? sightings.length : ourPlace }, { ...other, place });
      const verdict =
        wins === undefined
          ? 'keeps one of the two, and does not say which'
          : `uses that of ${wins ? site.name : other.name}`;
      const message = `The plugin ${other.name} has the ${kind}${shared.length > 1 ? 's' : ''} ${sentenceList(shared.map(quote))} too. ${label} ${verdict}.`;
      return [diagnostic('name-collision', message, { target })];
    });
  });
}

function namesOf({ folder }: Sighting, adapter: Adapter): ComponentNames {
  try {
    return componentNames(folder === undefined ? memoryTree(new Map()) : new DiskTree(folder), adapter);
  } catch {
    // The client cannot load a folder that is gone or unreadable either.
    return { skill: [], server: [] };
  }
}
