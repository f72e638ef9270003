import { isAbsolute, join } from 'node:path';
import { displayPath } from '../base/text/display-path.js';
import { quote, shellWord } from '../base/text/words.js';
import { sortedFiles } from '../base/tree/file.js';
import { type BundleOptions, byTarget } from '../emit/bundles.js';
import { pluginDigest } from '../emit/emit.js';
import { assertApart, assertOurs, realPathOf } from '../emit/output/output-folder.js';
import { type PluginReport, pluginReport, type Report, report, targetReport } from '../emit/report.js';
import type { Adapter } from '../model/contract/adapter.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { LEFT_OUT } from '../model/plugin.js';
import { selectTargets } from '../model/select-targets.js';
import { DEFAULT_RELEASE_FOLDER } from '../model/settings.js';
import { parseEpoch } from '../pack/epoch.js';
import { checkReleaseFiles } from '../pack/file-checks.js';
import type { PlannedArchive } from '../pack/plan.js';
import { parsePlatform } from '../pack/platform.js';
import { type PreparedPlugin, prepareRelease } from '../pack/prepare.js';
import { type Asset, RELEASE_MANIFEST, SIGNATURE_FILE, SUMS_FILE } from '../pack/release-manifest.js';
import { scanForSecrets } from '../pack/secrets.js';
import { assertKeyFile } from '../pack/signature.js';
import { checkTag, parseTag } from '../pack/tag.js';
import type { PackProgress } from '../pack/write-archives.js';
import { MATRIX_ASSET, writeRelease } from '../pack/write-release.js';
import { withPlugins } from '../read/load.js';
import type { SourceOptions, SourceOrigin } from '../source/open.js';

export interface PackOptions extends SourceOptions, BundleOptions {
  /** Defaults to `plugport-release`. */
  out?: string;
  /** The name of the marketplace's catalogs. */
  catalog?: string;
  /** `v1.2.0`, or `name@1.2.0` to pick one plugin. It must give the plugin's version. */
  tag?: string;
  /** Such as `linux-x64`, for a release that holds native binaries. */
  platform?: string;
  /** The path of a `matrix.json` to attach. It must be of the same content. */
  matrix?: string;
  /** The path of an SSH key to sign with. */
  sign?: string;
  /** The path of a policy that the plugins must pass. Defaults to `PLUGPORT_POLICY`. */
  policy?: string;
  /** Write nothing. */
  dryRun?: boolean;
  /** Also refuse on a warning, or on behaviour that is degraded or dropped. */
  strict?: boolean;
  onProgress?(progress: PackProgress): void;
}

export interface Artifact {
  target: string;
  /** Targets whose bundles are identical share one. */
  path: string;
  /** Both are missing in a dry run. */
  sha256?: string;
  size?: number;
  /** How a user installs it, where the client takes the archive itself. */
  install?: string;
  note?: string;
}

export interface PackedPlugin extends PluginReport {
  digest?: string;
  artifacts: Artifact[];
  files: { path: string; size: number; executable: boolean }[];
  leftOut: { path: string; reason: string }[];
}

export interface PackReport extends Report<PackedPlugin> {
  out: string;
  written: boolean;
  /** The whole marketplace folder, when a target has a catalog. */
  marketplace?: Pick<Artifact, 'path' | 'sha256' | 'size'>;
  /** The paths of the release's other files: its manifest, sums, signature and test result. */
  records: string[];
}

export async function pack(adapters: readonly Adapter[], options: PackOptions): Promise<PackReport> {
  const { out = DEFAULT_RELEASE_FOLDER, platform, launcher, catalog, sign, strict, onProgress } = options;
  selectTargets(adapters, options.targets ?? []);
  if (platform !== undefined) parsePlatform(platform);
  if (sign !== undefined) assertKeyFile(sign);
  const tag = options.tag === undefined ? undefined : parseTag(options.tag);
  if (tag?.plugin && options.plugin && tag.plugin !== options.plugin) {
    throw new PlugportError(
      'usage',
      `The tag picks ${quote(tag.plugin)}, and --plugin picks ${quote(options.plugin)}.`,
    );
  }
  const recipe = {
    epoch: parseEpoch(process.env.SOURCE_DATE_EPOCH),
    platform,
    launcher,
    catalog,
    all: options.all || undefined,
  };
  const loading = { ...options, plugin: tag?.plugin ?? options.plugin, outputFolder: realPathOf(out) };

  const enforce = await policyGate(adapters, options.policy);

  return withPlugins(adapters, loading, async (source) => {
    const prepared = await prepareRelease(adapters, source, { recipe, targetsOf: () => options.targets });
    for (const each of prepared.plugins) {
      const { plugin, findings } = each;
      enforce?.(each, source.origin);
      if (!plugin) continue;
      if (tag) checkTag(tag, plugin, findings, prepared.plugins.length > 1);
      checkReleaseFiles(plugin, findings, platform !== undefined);
    }
    await scanForSecrets(prepared.plugins, onProgress);
    const matrix = options.matrix
      ? (await import('../trial/matrix/attach.js')).matrixFor(options.matrix, prepared.plugins)
      : undefined;

    const verdict = report('pack', prepared.plugins.map(describePlugin), prepared.diagnostics, strict);
    if (!verdict.ok) return { ...verdict, out: displayPath(out), written: false, records: [] };
    if (prepared.archives.length === 0) {
      throw new PlugportError(
        'usage',
        'There is nothing to pack: no plugin has a target that takes any of its parts.',
        { hint: 'Name another with --target.' },
      );
    }
    assertApart(out, source);
    if (options.dryRun) assertOurs(out);
    const release = options.dryRun ? undefined : await writeRelease(prepared, out, { matrix, sign, onProgress });
    const diagnostics = [...verdict.diagnostics, ...(release?.diagnostics ?? [])];
    const records = [matrix && MATRIX_ASSET, RELEASE_MANIFEST, SUMS_FILE, sign && SIGNATURE_FILE];
    const packed = report('pack', verdict.plugins, diagnostics, strict);
    return {
      ...withArtifacts(packed, prepared.archives, release?.assets ?? [], out),
      out: displayPath(out),
      written: !options.dryRun,
      records: records.flatMap((name) => (name ? [displayPath(join(out, name))] : [])),
    };
  });
}

/** Loads the policy, if there is one, and gives a function that adds its violations to a plugin's findings. */
async function policyGate(adapters: readonly Adapter[], path = process.env.PLUGPORT_POLICY) {
  if (!path) return undefined;
  const { loadPolicy } = await import('../review/policy/load.js');
  const { enforcePolicy } = await import('../review/policy/enforce.js');
  const policy = loadPolicy(adapters, path);
  return (
    policy &&
    ((plugin: PreparedPlugin, origin: SourceOrigin) =>
      enforcePolicy(policy, plugin, { adapters, origin, targets: plugin.bundles.map(({ adapter }) => adapter.id) }))
  );
}

function describePlugin(prepared: PreparedPlugin): PackedPlugin {
  const { plugin, bundles } = prepared;
  const targets = byTarget(bundles, ({ bundle }) => targetReport(bundle));
  const described = pluginReport(prepared, targets);
  // Another finding's excerpt could show the secret.
  const withSecret = new Set(
    described.diagnostics.flatMap(({ code, file }) => (code === 'secret-in-file' ? [file] : [])),
  );
  return {
    ...described,
    diagnostics: described.diagnostics.map((found) =>
      withSecret.has(found.file) ? { ...found, excerpt: undefined } : found,
    ),
    digest: plugin && pluginDigest(plugin),
    artifacts: [],
    files: sortedFiles(plugin?.files ?? new Map()).map(([path, { size, executable }]) => ({ path, size, executable })),
    leftOut: [...(plugin?.leftOut ?? [])].map(([path, reason]) => ({ path, reason: LEFT_OUT[reason] })),
  };
}

function withArtifacts(
  verdict: Report<PackedPlugin>,
  archives: readonly PlannedArchive[],
  assets: readonly Asset[],
  out: string,
) {
  const byName = new Map(assets.map((asset) => [asset.name, asset]));
  const located = ({ name }: PlannedArchive) => {
    const { sha256, size } = byName.get(name) ?? {};
    return { path: displayPath(join(out, name)), sha256, size };
  };
  const artifactsIn = (archive: PlannedArchive) =>
    [...archive.uses].map(([target, { installHint, note }]) => {
      // A bare name would be taken for a package.
      const path = isAbsolute(out) ? join(out, archive.name) : located(archive).path.replace(/^(?!\.\.\/)/, './');
      return { target, ...located(archive), install: installHint?.(shellWord(path)), note };
    });
  const archivesOf = (plugin?: string) => archives.filter((archive) => archive.plugin === plugin);
  return {
    ...verdict,
    plugins: verdict.plugins.map((plugin) => ({ ...plugin, artifacts: archivesOf(plugin.name).flatMap(artifactsIn) })),
    marketplace: archivesOf(undefined).map(located)[0],
  };
}
