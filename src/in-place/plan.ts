import type { Bundle } from '../emit/emit.js';
import type { Adapter } from '../model/adapter.js';
import { degraded, ledgerEntry } from '../model/ledger.js';
import { GENERATED_FOLDER } from '../model/settings.js';
import type { TargetBundle } from '../publish/bundles.js';
import type { InPlaceRecord } from '../source/record.js';
import { OWN_FOLDERS, RECORD_FILE } from '../source/record.js';
import { filterEntries, hasOnlyKeys, own } from '../text/json.js';
import { compareText } from '../text/words.js';
import type { Files, PluginFile } from '../tree/file.js';
import { jsonFile } from '../tree/file.js';
import { fileAt } from '../tree/tree.js';
import type { Wanted } from './changes.js';
import { jsonObjectIn } from './edit-json.js';
import type { Sharing, Site } from './shared-folder.js';
import { SharedFolder } from './shared-folder.js';

/** Where one client gets the plugin from. */
export interface Placement extends TargetBundle {
  /** From the plugin's root; `''` when the client shares the plugin's folder. */
  folder: string;
  /** Why it cannot, if so. */
  obstacles: string[];
  /** The generated files that it needs in the plugin's folder, apart from manifests. */
  generated: Files;
}

export interface Plan {
  placements: Placement[];
  /** From the plugin's root, with the record and the files that are no longer needed. */
  wanted: Wanted;
}

/** Decides what a build in place writes. `canRedirect` says whether a catalog can send a client to another folder. */
export function planInPlace(
  site: Site,
  bundles: readonly TargetBundle[],
  canRedirect: (adapter: Adapter) => boolean,
): Plan {
  const folder = new SharedFolder(site);
  const wanted: Wanted = new Map(staleCandidates(site).map((path) => [path, undefined]));
  const manifests = filterEntries(site.record.manifests, (_, { generated }) => !generated);
  const placements = new Map<Adapter, Placement>();

  // A client that installs only from the root chooses first.
  for (const { adapter, bundle } of bundles.toSorted(
    (a, b) => Number(canRedirect(a.adapter)) - Number(canRedirect(b.adapter)),
  )) {
    const sharing = folder.consider(adapter, bundle);
    const { obstacles } = sharing;
    const movesOut = obstacles.length > 0 && canRedirect(adapter);
    // Those who installed from the root go on getting what can be had there.
    const hasUsers = site.plugin.settings.published?.[adapter.id] !== undefined;
    const staysAtRoot = obstacles.length === 0 || hasUsers || (!movesOut && sharing.manifests !== undefined);
    if (staysAtRoot) {
      folder.add(sharing);
      Object.assign(manifests, sharing.manifests?.record);
    }
    const ownFolder = movesOut ? `${OWN_FOLDERS}/${adapter.id}` : '';
    for (const [path, file] of movesOut ? bundle.files : []) wanted.set(`${ownFolder}/${path}`, file);
    const generated = staysAtRoot ? sharing.files : new Map();
    placements.set(adapter, {
      adapter,
      bundle: movesOut ? bundle : withObstacles(sharing),
      folder: ownFolder,
      obstacles,
      generated,
    });
  }

  for (const [path, file] of folder.files) wanted.set(path, file);
  const isWhole = (path: string) =>
    !path.startsWith(`${GENERATED_FOLDER}/`) && !own(manifests, path) && !own(site.record.serverLists, path);
  const files = [...folder.files.keys()].filter(isWhole).sort(compareText);
  const targets = bundles.map(({ adapter }) => adapter.id);
  wanted.set(RECORD_FILE, recordFile({ ...site.record, targets, manifests, files }));
  return { placements: bundles.map(({ adapter }) => placements.get(adapter) as Placement), wanted };
}

export function recordFile(record: InPlaceRecord): PluginFile {
  const sorted = <T>(values: Record<string, T>) =>
    Object.fromEntries(Object.entries(values).sort(([a], [b]) => compareText(a, b)));
  return jsonFile({ ...record, manifests: sorted(record.manifests), serverLists: sorted(record.serverLists) });
}

function withObstacles({ bundle, obstacles, adapter }: Sharing): Bundle {
  if (obstacles.length === 0) return bundle;
  const reason = `${adapter.label} does not get all of this from the plugin's folder: ${obstacles.join('; ')}.`;
  return { ...bundle, ledger: [ledgerEntry('layout', 'in-place', [degraded(reason)]), ...bundle.ledger] };
}

/** What earlier builds wrote. A generated manifest to which the author has added stays. */
function staleCandidates({ disk, record }: Site): string[] {
  const below = (folder: string): string[] =>
    disk.list(folder).flatMap((name) => {
      const [path, entry] = [`${folder}/${name}`, disk.entry(`${folder}/${name}`)];
      return entry.kind === 'folder' && entry.realPath === path ? below(path) : [path];
    });
  const isUntouched = (path: string, managed: string[]) => hasOnlyKeys(jsonObjectIn(fileAt(disk, path)), managed);
  const manifests = Object.entries(record.manifests).filter(
    ([path, { generated, managed }]) => generated && isUntouched(path, managed),
  );
  const paths = [...below(GENERATED_FOLDER), ...record.files, ...manifests.map(([path]) => path)];
  // The record is a file like any other in a repository, so it is not trusted to name a path through a link.
  return paths.filter((path) => {
    const entry = disk.entry(path);
    return entry.kind === 'file' && entry.realPath === path && !path.split('/').includes('.git');
  });
}
