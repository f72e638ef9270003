import { join } from 'node:path';
import { displayPath } from '../base/text/display-path.js';
import { count } from '../base/text/words.js';
import type { Files } from '../base/tree/file.js';
import { type BundleOptions, byTarget, emitBundles, type TargetBundle } from '../emit/bundles.js';
import { changesIdentity, entryName } from '../emit/marketplace/identity.js';
import { installHint } from '../emit/marketplace/install-hint.js';
import { assembleMarketplace, bundlePath } from '../emit/marketplace/marketplace.js';
import { leavesBelow } from '../emit/output/output-changes.js';
import {
  assertApart,
  type Difference,
  type FolderContents,
  foreignFiles,
  realPathOf,
  replaceOutput,
  staleFiles,
} from '../emit/output/output-folder.js';
import {
  type PluginReport,
  pluginReport,
  type Report,
  report,
  type TargetReport,
  targetReport,
} from '../emit/report.js';
import { reportWindowsGaps } from '../emit/servers/windows.js';
import type { FileChange } from '../in-place/changes.js';
import type { Adapter } from '../model/contract/adapter.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import type { Plugin } from '../model/plugin.js';
import { selectTargets } from '../model/select-targets.js';
import { DEFAULT_BUILD_FOLDER, OUTPUT_MARKER } from '../model/settings.js';
import { withPlugins } from '../read/load.js';
import type { SourceOptions } from '../source/open.js';

export interface BuildOptions extends SourceOptions, BundleOptions {
  /** Defaults to `plugport-out`. */
  out?: string;
  /** Write each client's files beside the portable ones, rather than into `out`. */
  inPlace?: boolean;
  /** The name of the catalogs. */
  catalog?: string;
  /** Write nothing, and fail when the output is stale. */
  check?: boolean;
  /** Also fail on a warning, or on behaviour that is degraded or dropped. */
  strict?: boolean;
}

export interface BuiltTarget extends TargetReport {
  path: string;
  /** How a user of the client installs it. */
  install: string;
  /** What the client would get from the output folder's catalogs instead. */
  catalogNote?: string;
}

export interface BuildReport extends Report<PluginReport<BuiltTarget>> {
  out: string;
  written: boolean;
  /** What a build in place wrote, or would have to. */
  changes?: FileChange[];
}

export async function build(adapters: readonly Adapter[], options: BuildOptions): Promise<BuildReport> {
  const { out = DEFAULT_BUILD_FOLDER } = options;
  selectTargets(adapters, options.targets ?? []);
  if (options.inPlace) return (await import('./build-in-place.js')).buildInPlace(adapters, options);
  return withPlugins(adapters, { ...options, outputFolder: realPathOf(out) }, async (source) => {
    const built = source.plugins.map((loaded) => ({ ...loaded, bundles: emitBundles(adapters, loaded, options) }));
    const { files, catalogName, diagnostics } = assembleMarketplace(source, built, options.catalog);
    const hasOutput = built.some(({ bundles }) => bundles.length > 0) && !changesIdentity(built);
    const output = marketplaceOutput(adapters, files);
    if (hasOutput && options.check) diagnostics.push(...staleness(out, staleFiles(out, output)));
    if (hasOutput && !options.check) {
      for (const { findings, bundles } of built) reportWindowsGaps(findings, bundles);
      assertApart(out, source);
      diagnostics.push(...(await replaceOutput(out, () => output)));
    }
    const bundlePaths = built.flatMap(({ name, bundles }) =>
      bundles.map(({ adapter }) => bundlePath(adapter.id, name)),
    );
    const isCurrent = hasOutput && !diagnostics.some(({ code }) => code === 'output-stale');
    if (isCurrent) diagnostics.push(...foreignFiles(out, bundlePaths, files));

    const plugins = built.map((loaded) => {
      const describe = (target: TargetBundle): BuiltTarget => {
        const { adapter, bundle } = target;
        const path = join(out, bundlePath(adapter.id, loaded.name));
        return {
          ...targetReport(bundle),
          path: displayPath(path),
          install: installHint(adapter, entryName(loaded.plugin as Plugin, target), catalogName(adapter), out, path),
          catalogNote: catalogNote(adapter, loaded.bundles),
        };
      };
      return pluginReport(loaded, byTarget(loaded.bundles, describe));
    });
    const result = report('build', plugins, [...source.diagnostics, ...diagnostics], options.strict);
    return { ...result, out: displayPath(out), written: hasOutput && !options.check };
  });
}

function marketplaceOutput(adapters: readonly Adapter[], files: Files): FolderContents {
  const unlisted: FolderContents['unlisted'] = (tree) => {
    const bundles = adapters.flatMap(({ id }) => tree.list(id).map((plugin) => bundlePath(id, plugin)));
    const catalogs = adapters.flatMap(({ catalog }) => catalog?.path ?? []);
    const paths = [...bundles.flatMap((bundle) => leavesBelow(tree, bundle)), ...catalogs];
    return new Map(paths.map((path) => [path, undefined]));
  };
  return { command: 'build', files: new Map([...files].filter(([path]) => path !== OUTPUT_MARKER)), unlisted };
}

export function staleness(out: string, found: readonly Difference[]): Diagnostic[] {
  if (found.length === 0) return [];
  const examples = found.slice(0, 5).map(({ path, state }) => `${path} is ${state}`);
  const message = `${out} is stale in ${count(found.length, 'file')}: ${examples.join(', ')}${found.length > 5 ? ', …' : '.'}`;
  return [diagnostic('output-stale', message, { path: displayPath(out) })];
}

function catalogNote({ borrowsCatalog, label }: Adapter, bundles: readonly TargetBundle[]): string | undefined {
  const lender = bundles.find(({ adapter }) => adapter.id === borrowsCatalog?.from)?.adapter;
  return (
    lender && `From the output folder's catalog, ${label} would get the ${lender.id} bundle, ${borrowsCatalog?.effect}.`
  );
}
