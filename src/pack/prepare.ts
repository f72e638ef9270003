import packageJson from '../../package.json' with { type: 'json' };
import { unlessEmpty } from '../base/text/json.js';
import { sortedFiles } from '../base/tree/file.js';
import { byTarget, emitBundles } from '../emit/bundles.js';
import { pluginDigest } from '../emit/emit.js';
import { assembleMarketplace, type BuiltPlugin } from '../emit/marketplace/marketplace.js';
import { digestOfFile } from '../emit/output/same-file.js';
import { launcherFor, reportWindowsGaps } from '../emit/servers/windows.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Diagnostic } from '../model/diagnostics/diagnostic.js';
import type { LedgerEntry } from '../model/ledger.js';
import type { Plugin } from '../model/plugin.js';
import type { LoadedPlugin, LoadedSource } from '../read/load.js';
import { startFaultsIn } from '../read/programs/check-programs.js';
import { type Provenance, publicUrl, readCheckout } from '../source/repository.js';
import { type PlannedArchive, planArchives } from './plan.js';
import { parsePlatform } from './platform.js';
import type { Asset, Recipe, ReleasedPlugin, ReleaseManifest } from './release-manifest.js';
import { type SettledPlugin, settlePlugins } from './settle.js';

interface ReleaseRequest {
  recipe: Recipe;
  /** `undefined` leaves it to the plugin's settings. */
  targetsOf(plugin: string): readonly string[] | undefined;
  /** For a rebuild: where the release says that it came from. */
  provenance?: Provenance;
}

export interface PreparedPlugin extends SettledPlugin, BuiltPlugin {}

/** A release worked out in full, and not yet written. */
export interface PreparedRelease {
  recipe: Recipe;
  /** What this checkout says of itself. */
  provenance: Provenance;
  plugins: PreparedPlugin[];
  archives: PlannedArchive[];
  diagnostics: Diagnostic[];
}

export async function prepareRelease(
  adapters: readonly Adapter[],
  source: LoadedSource,
  { recipe: asked, targetsOf, provenance: recorded }: ReleaseRequest,
): Promise<PreparedRelease> {
  const system = asked.platform === undefined ? undefined : parsePlatform(asked.platform).system;
  // A rebuild follows the recipe that the release has recorded.
  const recipe = recorded ? asked : { ...asked, launcher: launcherFor(system, asked.launcher) };
  const checkout = readCheckout(source.root);
  const plugins = (await settlePlugins(source, checkout)).map((loaded) => ({
    ...loaded,
    bundles: emitBundles(adapters, loaded, { targets: targetsOf(loaded.name), launcher: recipe.launcher }),
  }));
  for (const { findings, bundles } of plugins) reportWindowsGaps(findings, bundles, system);
  const fetchedFrom = source.origin.kind === 'git' ? publicUrl(source.origin.location) : undefined;
  const repository = declaredRepository(plugins) ?? fetchedFrom ?? checkout?.provenance.repository;
  const provenance = { ...checkout?.provenance, repository };
  const hasCatalog = plugins.some(({ bundles }) => bundles.some(({ adapter }) => adapter.catalog));
  const named = { ...source, root: sourceName(recorded ?? provenance, plugins) };
  const marketplace = hasCatalog ? assembleMarketplace(named, plugins, recipe.catalog) : undefined;
  const archives = await planArchives(plugins, marketplace, recipe.platform);
  return {
    recipe,
    provenance,
    plugins,
    archives,
    diagnostics: [...source.diagnostics, ...(marketplace?.diagnostics ?? [])],
  };
}

// It comes before the remote's URL, which differs between a repository, its forks and its mirrors.
function declaredRepository(plugins: readonly LoadedPlugin[]): string | undefined {
  const [declared, ...others] = new Set(plugins.map(({ plugin }) => plugin?.manifest.repository));
  return declared && others.length === 0 ? publicUrl(declared) : undefined;
}

/** Stands in for the source folder's name, which a catalog may fall back on, and which differs between clones. */
function sourceName({ repository, subfolder = '.' }: Provenance, [first]: readonly LoadedPlugin[]): string {
  return subfolder === '.' ? (repository ?? `${first?.name}-plugins`) : subfolder;
}

export function releaseManifest(
  { recipe, provenance, plugins, archives }: PreparedRelease,
  assets: Asset[],
): ReleaseManifest {
  const { repository, commit, subfolder } = provenance;
  return {
    formatVersion: 1,
    plugport: packageJson.version,
    source: unlessEmpty({ repository, commit, subfolder }),
    recipe,
    assets,
    plugins: plugins.flatMap((prepared) =>
      prepared.plugin ? [releasedPlugin(prepared, prepared.plugin, archives)] : [],
    ),
  };
}

function releasedPlugin(
  { name, subfolder, matchesCommit, bundles, findings }: PreparedPlugin,
  plugin: Plugin,
  archives: readonly PlannedArchive[],
): ReleasedPlugin {
  // Which ignored files lie about differs from one checkout to the next.
  const isAboutCheckout = (entry: LedgerEntry) =>
    entry.kind === 'file' && entry.cosmetic && plugin.leftOut.has(entry.name);
  const ownArchives = archives.filter((archive) => archive.plugin === name);
  return {
    name,
    version: plugin.manifest.version,
    digest: pluginDigest(plugin),
    subfolder,
    matchesCommit,
    startFaults: unlessEmpty(startFaultsIn(findings)),
    files: sortedFiles(plugin.files).map(([path, file]) => ({
      path,
      sha256: digestOfFile(file),
      executable: file.executable || undefined,
    })),
    targets: byTarget(bundles, ({ adapter, bundle }) => ({
      mode: bundle.mode,
      layout: bundle.layout,
      assets: ownArchives.filter(({ uses }) => uses.has(adapter.id)).map((archive) => archive.name),
      ledger: bundle.ledger.filter((entry) => !isAboutCheckout(entry)),
    })),
  };
}
