import { join } from 'node:path';
import { askGit } from '../base/process/git.js';
import { displayPath } from '../base/text/display-path.js';
import { own } from '../base/text/json.js';
import { count, sample } from '../base/text/words.js';
import { DiskTree } from '../base/tree/disk.js';
import { childPath } from '../base/tree/tree.js';
import { emitBundles } from '../emit/bundles.js';
import { catalogIdentities, unpinnedName } from '../emit/marketplace/catalog-identity.js';
import { checkIdentity } from '../emit/marketplace/identity.js';
import { installHint } from '../emit/marketplace/install-hint.js';
import { editWarning } from '../emit/output/change-folder.js';
import { pluginReport, report, targetReport } from '../emit/report.js';
import { reportWindowsGaps } from '../emit/servers/windows.js';
import { type CatalogListing, RootCatalogs } from '../in-place/catalogs.js';
import { atRealPath, describeChanges, type PendingFileChange, type Wanted } from '../in-place/changes.js';
import { type ClientFolder, planInPlace } from '../in-place/plan.js';
import { changesOnlyDigests, checkServerLists, type PlannedSite, regenerate } from '../in-place/regenerate.js';
import {
  catalogFaults,
  EMPTY_RECORD,
  hasErrors,
  type InPlaceRun,
  inPlace,
  skipsEntryOnly,
} from '../in-place/source.js';
import type { Adapter } from '../model/contract/adapter.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import type { Plugin } from '../model/plugin.js';
import { MANIFEST_FILE } from '../model/standard.js';
import { legacyManifests } from '../read/formats.js';
import { type LoadedPlugin, type LoadedSource, type Located, readSource } from '../read/load.js';
import { loadPlugin, writtenName } from '../read/load-plugin.js';
import { type InPlaceRecord, readRecord } from '../read/record.js';
import { repositoryTop } from '../source/repository-top.js';
import { type BuildOptions, type BuildReport, type BuiltTarget, staleness } from './build.js';

interface LoadedSite extends LoadedPlugin {
  located: Located;
  /** It is no fault that the plugin is not built. */
  skipped?: boolean;
}

/** Regenerates each client's files beside the portable ones, and keeps the catalogs at the root in step. */
export function buildInPlace(adapters: readonly Adapter[], options: BuildOptions): Promise<BuildReport> {
  return inPlace(adapters, { ...options, isReadOnly: options.check }, (run) => buildOpened(run, options));
}

async function buildOpened(run: InPlaceRun, options: BuildOptions): Promise<BuildReport> {
  const { adapters, clients, opened, apply } = run;
  const source = await readSource(adapters, opened, options, (located) => loadSite(adapters, located, options.targets));
  const catalogs = new RootCatalogs(source, run);
  const identityOf = catalogIdentities(source, options.catalog);
  const catalogName = (adapter: Adapter, folder: string) =>
    options.catalog ?? catalogs.entryOf(adapter, folder)?.catalog ?? identityOf(adapter).name;

  const planned: PlannedSite[] = [];
  const listings = source.plugins.flatMap((loaded): CatalogListing[] => {
    const { plugin, located } = loaded;
    if (!plugin) return [];
    const { folder, disk } = located;
    const record = readRecord(disk) ?? EMPTY_RECORD;
    const bundles = emitBundles(adapters, loaded, {
      ...options,
      targets: targetsOf(plugin, record, options.targets),
    }).filter(({ adapter }) => !adapter.aliasOf);
    const site = { plugin, disk, record, adapters, clients, launcher: options.launcher };
    checkServerLists(site, loaded.findings);
    const plan = planInPlace(site, bundles, (adapter) => catalogs.canRedirect(adapter, folder, plugin));
    planned.push({ folder, site, plan, findings: loaded.findings });
    for (const placement of plan.placements) {
      reportPlacement(loaded, placement);
      checkIdentity(loaded, placement, catalogName(placement.adapter, folder));
    }
    return plan.placements.map((placement) => ({ plugin, folder, placement }));
  });
  const catalogFiles = catalogs.updated(listings, identityOf);
  const { wanted, pending } = regenerate(planned, catalogs, catalogFiles);

  const unlisted = listings
    .map(({ placement }) => placement.adapter)
    .filter((adapter) => catalogFiles.has(adapter.catalog?.path ?? '') && !catalogs.fileOf(adapter));
  const diagnostics = [
    ...source.diagnostics,
    ...catalogFaults(source),
    ...unpinnedName(source, unlisted.map(identityOf)),
    ...ignoredByGit(source, wanted),
  ];
  const isSound = listings.length > 0 && !hasErrors(source, diagnostics);
  if (isSound && apply) for (const { findings, plan } of planned) reportWindowsGaps(findings, plan.placements);
  const due = isSound ? pending.filter((change) => apply || !changesOnlyDigests(change)) : [];
  diagnostics.push(...(apply ? await apply(due.map(atRealPath)) : drift(opened.folder, due)));

  const describe = (listing: CatalogListing): [string, BuiltTarget] => {
    const { folder, placement } = listing;
    const { adapter, bundle } = placement;
    const path = join(opened.folder, folder, placement.folder);
    const isOutOfReach = placement.obstacles.length > 0 && placement.folder === '' && !adapter.legacy;
    const install = isOutOfReach
      ? 'not from this folder'
      : installHint(adapter, catalogs.nameOf(listing), catalogName(adapter, folder), opened.folder, path);
    return [adapter.id, { ...targetReport(bundle), path: displayPath(path), install }];
  };
  const plugins = source.plugins.map((loaded) => {
    const targets = listings.filter(({ plugin }) => plugin === loaded.plugin).map(describe);
    return { ...pluginReport(loaded, Object.fromEntries(targets)), rejected: !loaded.plugin && !loaded.skipped };
  });
  const changes = await describeChanges(source.root, due);
  return {
    ...report('build', plugins, diagnostics, options.strict),
    out: displayPath(opened.folder),
    written: isSound && apply !== undefined,
    changes,
  };
}

function drift(folder: string, due: readonly PendingFileChange[]): Diagnostic[] {
  const states = { added: 'missing', changed: 'changed', removed: 'extra' } as const;
  const stale = staleness(
    folder,
    due.map(({ path, change }) => ({ path, state: states[change] })),
  );
  return [
    ...due.flatMap((change) => editWarning(folder, change, 'The next build replaces it.')),
    ...stale.map((found) => ({ ...found, hint: 'Run `plugport build --in-place`.' })),
  ];
}

/** A manifest that `convert --in-place` has not taken in holds what a build would overwrite. */
async function loadSite(
  adapters: readonly Adapter[],
  located: Located,
  named?: readonly string[],
): Promise<LoadedSite> {
  const { tree, findings, path, root } = located;
  const unloaded = { name: writtenName(located, adapters), path, root, findings, located };
  if (skipsEntryOnly(located, adapters)) return { ...unloaded, skipped: true };
  const record = readRecord(tree) ?? EMPTY_RECORD;
  const byHand = legacyManifests(tree, adapters).filter(({ file }) => !own(record.manifests, file));
  // That of a client which is built only when named is no obstacle until then.
  let unmanaged = byHand.find(({ adapter }) => !adapter.onlyWhenNamed);
  if (!unmanaged) {
    const loaded = await loadPlugin(adapters, located, { portableOnly: true, bundling: 'refused' });
    const targets = loaded.plugin ? targetsOf(loaded.plugin, record, named) : [];
    unmanaged = byHand.find(({ adapter }) => targets.includes(adapter.id));
    if (!unmanaged) return { ...loaded, located };
  }
  const message = `${unmanaged.file} is kept by hand, and a build in place would overwrite it.`;
  findings.report('legacy-format', { file: unmanaged.file }, message, {
    hint: 'Run `plugport convert --in-place` first.',
  });
  return unloaded;
}

/** Naming targets adds to those that are there: dropping one would break it for its users. */
function targetsOf({ settings }: Plugin, record: InPlaceRecord, named?: readonly string[]): string[] {
  const chosen = named ? [...named, ...record.targets] : (settings.targets ?? ['all']);
  return [...chosen, ...Object.keys(settings.published ?? {})];
}

function reportPlacement({ findings }: LoadedPlugin, { adapter, obstacles, folder }: ClientFolder): void {
  if (obstacles.length === 0) return;
  const cannot = `${adapter.label} cannot share the plugin's folder: ${obstacles.join('; ')}.`;
  const [code, message] = folder
    ? (['own-folder', `${cannot} Its catalog points at ${folder}.`] as const)
    : (['cannot-share-folder', cannot] as const);
  findings.report(code, { file: MANIFEST_FILE }, message, { target: adapter.id });
}

function ignoredByGit({ root, plugins }: LoadedSource<LoadedSite>, wanted: Wanted): Diagnostic[] {
  if (!repositoryTop(root)) return [];
  const shipped = plugins.flatMap(({ plugin, located }) =>
    [...(plugin?.files.keys() ?? [])].map((path) => childPath(located.folder, path)),
  );
  const generated = [...wanted].flatMap(([path, file]) => (file ? [path] : []));
  // Git refuses to answer for a path through a link.
  const tree = new DiskTree(root);
  const realPaths = [...generated, ...shipped].map((path) => {
    const entry = tree.entry(path);
    return 'realPath' in entry ? entry.realPath : path;
  });
  const answer = askGit(root, ['check-ignore', '--stdin', '-z'], [...new Set(realPaths)].join('\0'));
  const ignored = answer?.split('\0').filter(Boolean) ?? [];
  if (ignored.length === 0) return [];
  const message = `Git ignores ${count(ignored.length, 'file')} that users need: ${sample(ignored, 5)}.`;
  return [diagnostic('needed-file-ignored', message, { path: displayPath(join(root, ignored[0] as string)) })];
}
