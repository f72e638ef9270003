import { filterEntries, hasOnlyKeys, own } from '../base/text/json.js';
import { compareText } from '../base/text/words.js';
import { type Files, jsonFile, type PluginFile } from '../base/tree/file.js';
import { fileAt } from '../base/tree/tree.js';
import type { TargetBundle } from '../emit/bundles.js';
import { leavesBelow, plainFileAt } from '../emit/output/output-changes.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Bundle } from '../model/contract/bundle.js';
import { degraded, ledgerEntry } from '../model/ledger.js';
import { GENERATED_FOLDER } from '../model/settings.js';
import { type InPlaceRecord, OWN_FOLDERS } from '../read/record.js';
import { KEPT_FOLDER, WORK_FOLDER } from '../read/work-folder.js';
import type { Wanted } from './changes.js';
import { jsonObjectIn } from './edit-json.js';
import { type PluginFolder, SharedFolder, type Sharing } from './shared-folder.js';

/** Where one client gets the plugin from. */
export interface ClientFolder extends TargetBundle {
  /** From the plugin's root; `''` when the client shares the plugin's folder. */
  folder: string;
  /** Why it cannot, if so. */
  obstacles: string[];
  /** The generated files that it needs in the plugin's folder, apart from manifests. */
  generated: Files;
}

export interface Plan {
  placements: ClientFolder[];
  /** From the plugin's root, with the files that are no longer needed. */
  wanted: Wanted;
  record: InPlaceRecord;
}

/** Decides what a build in place writes. `canRedirect` says whether a catalog can send a client to another folder. */
export function planInPlace(
  site: PluginFolder,
  bundles: readonly TargetBundle[],
  canRedirect: (adapter: Adapter) => boolean,
): Plan {
  // A client may trip over a manifest that is generated for one after it, which only a first pass can tell.
  const first = placeAll(site, bundles, canRedirect, Object.keys(authoredManifests(site)));
  const { manifests } = first.record;
  const addsNone = Object.values(manifests).every(({ generated }) => !generated);
  return addsNone ? first : placeAll(site, bundles, canRedirect, Object.keys(manifests));
}

const authoredManifests = ({ record }: PluginFolder) =>
  filterEntries(record.manifests, (_, { generated }) => !generated);

function placeAll(
  site: PluginFolder,
  bundles: readonly TargetBundle[],
  canRedirect: (adapter: Adapter) => boolean,
  expectedManifests: readonly string[],
): Plan {
  const folder = new SharedFolder(site, expectedManifests);
  const wanted: Wanted = new Map(staleCandidates(site).map((path) => [path, undefined]));
  const manifests = authoredManifests(site);
  const placements = new Map<Adapter, ClientFolder>();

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
  const record = { ...site.record, targets, manifests, files };
  return { placements: bundles.map(({ adapter }) => placements.get(adapter) as ClientFolder), wanted, record };
}

export function recordFile(record: InPlaceRecord): PluginFile {
  const sorted = <T>(values: Record<string, T>) =>
    Object.fromEntries(Object.entries(values).sort(([a], [b]) => compareText(a, b)));
  const { manifests, serverLists, digests } = record;
  return jsonFile({
    ...record,
    manifests: sorted(manifests),
    serverLists: sorted(serverLists),
    digests: digests && sorted(digests),
  });
}

function withObstacles({ bundle, obstacles, adapter }: Sharing): Bundle {
  if (obstacles.length === 0) return bundle;
  const reason = `${adapter.label} does not get all of this from the plugin's folder: ${obstacles.join('; ')}.`;
  return { ...bundle, ledger: [ledgerEntry('layout', 'in-place', [degraded(reason)]), ...bundle.ledger] };
}

/** What earlier builds wrote. A generated manifest to which the author has added stays. */
function staleCandidates({ disk, record }: PluginFolder): string[] {
  const isGenerated = (path: string) =>
    record.digests ? own(record.digests, path) : [KEPT_FOLDER, WORK_FOLDER].every((top) => !path.startsWith(`${top}/`));
  const isUntouched = (path: string, managed: string[]) => hasOnlyKeys(jsonObjectIn(fileAt(disk, path)), managed);
  const manifests = Object.entries(record.manifests).filter(
    ([path, { generated, managed }]) => generated && isUntouched(path, managed),
  );
  const inOwnFolder = leavesBelow(disk, GENERATED_FOLDER).filter(isGenerated);
  return [...inOwnFolder, ...record.files, ...manifests.map(([path]) => path)].filter((path) =>
    plainFileAt(disk, path),
  );
}
