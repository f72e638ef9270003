import type { Adapter } from '../model/contract/adapter.js';
import type { Bundle } from '../model/contract/bundle.js';
import { selectTargets } from '../model/select-targets.js';
import type { LauncherChoice } from '../model/settings.js';
import { MANIFEST_FILE } from '../model/standard.js';
import type { CatalogEntry } from '../read/catalog.js';
import type { LoadedPlugin } from '../read/load.js';
import { emit } from './emit.js';

export interface BundleOptions {
  /** Target ids, or `all`. Defaults to the plugin's `targets` setting. */
  targets?: readonly string[];
  /** `node` makes every launcher a Node script, as Windows needs. */
  launcher?: LauncherChoice;
}

export interface TargetBundle {
  adapter: Adapter;
  bundle: Bundle;
  /** The plugin's entries in the catalog that the source keeps for this client. */
  entries?: CatalogEntry[];
}

/** Emits a plugin for each chosen target, and adds what their adapters remark to its findings. */
export function emitBundles(
  adapters: readonly Adapter[],
  { plugin, findings, entries }: LoadedPlugin,
  options: BundleOptions,
  fallback: readonly string[] = ['all'],
): TargetBundle[] {
  if (!plugin) return [];
  return selectTargets(adapters, options.targets ?? plugin.settings.targets ?? fallback).map((adapter) => {
    const bundle = emit(plugin, adapter, adapters, options.launcher);
    findings.include(bundle.diagnostics);
    for (const { message, hint, severity, place = { file: MANIFEST_FILE } } of adapter.review?.(plugin) ?? []) {
      findings.report('target-limit', place, message, { hint, severity, target: adapter.id });
    }
    return { adapter, bundle, entries: entries?.filter((entry) => entry.adapter.catalog === adapter.catalog) };
  });
}

export function byTarget<T>(bundles: readonly TargetBundle[], describe: (built: TargetBundle) => T): Record<string, T> {
  return Object.fromEntries(bundles.map((built) => [built.adapter.id, describe(built)]));
}
