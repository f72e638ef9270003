import { groupBy } from '../base/lists.js';
import { count } from '../base/text/words.js';
import { type PluginReport, pluginReport, type Report, report, type TargetReport } from '../emit/report.js';
import { withPluginsOrInstalled } from '../install/installed-copy.js';
import type { Adapter } from '../model/contract/adapter.js';
import { diagnostic } from '../model/diagnostics/diagnostic.js';
import type { LoadedPlugin, LoadedSource } from '../read/load.js';
import type { PluginChange, PluginDiff } from '../review/diff/model.js';
import { diffPlugins } from '../review/diff.js';
import type { SourceOptions } from '../source/open.js';

export interface DiffOptions extends Pick<SourceOptions, 'all' | 'plugin' | 'subfolder'> {
  /** Any source, or `installed:NAME`. */
  old: string;
  new: string;
  /** Fail when a change widens what a plugin can do. */
  failOn?: 'widening';
}

export interface ComparedPlugin extends PluginReport {
  /** Its changes are in the report's own list. Missing when a side is rejected. */
  diff?: Omit<PluginDiff, 'name' | 'changes' | 'diagnostics'>;
}

export interface DiffReport extends Report<ComparedPlugin> {
  changes: (PluginChange & { plugin: string })[];
  widens: boolean;
}

type Pair = [old: LoadedPlugin | undefined, next: LoadedPlugin | undefined];

export function diff(adapters: readonly Adapter[], options: DiffOptions): Promise<DiffReport> {
  const { all, plugin, subfolder } = options;
  const open = <T>(source: string, use: (loaded: LoadedSource) => T | Promise<T>) =>
    withPluginsOrInstalled(adapters, { source, all, plugin, subfolder, bundling: 'optional' }, use);

  return open(options.old, (old) =>
    open(options.new, (next) => {
      const compared = pairByName(old.plugins, next.plugins).map((pair) => compare(pair, adapters));
      const changes = compared.flatMap((each) =>
        each.changes.map((change) => ({ plugin: each.report.name, ...change })),
      );
      const widening = changes.filter(({ widens }) => widens).length;
      const message = `${count(widening, 'change')} ${widening === 1 ? 'widens' : 'widen'} what can be done.`;
      const gate = options.failOn && widening > 0 ? [diagnostic('capabilities-widened', message)] : [];
      const plugins = compared.map((each) => each.report);
      return { ...report('diff', plugins, [...next.diagnostics, ...gate]), changes, widens: widening > 0 };
    }),
  );
}

/** Two lone plugins are one under any names. */
function pairByName(olds: readonly LoadedPlugin[], nexts: readonly LoadedPlugin[]): Pair[] {
  if (olds.length === 1 && nexts.length === 1) return [[olds[0], nexts[0]]];
  const unpaired = new Map(olds.map((old) => [old.name, old]));
  const pairs = nexts.map((next): Pair => [unpaired.get(next.name), next]);
  for (const { name } of nexts) unpaired.delete(name);
  return [...pairs, ...[...unpaired.values()].map((old): Pair => [old, undefined])];
}

function compare([old, next]: Pair, adapters: readonly Adapter[]): { report: ComparedPlugin; changes: PluginChange[] } {
  const rejected = [next, old].find((side) => side && !side.plugin);
  if (rejected) return { report: pluginReport(rejected, {}), changes: [] };

  // An earlier commit has no dependencies installed, and a source is best compared with a source.
  const lacksBundle = [old, next].some((side) => side?.plugin?.settings.bundle?.length);
  const [before, after] = [old, next].map((side) => (lacksBundle && side?.unbundled?.plugin) || side?.plugin);
  const { name: _name, changes, diagnostics, ...summary } = diffPlugins(before, after, adapters);
  const described = pluginReport<TargetReport>((next ?? old) as LoadedPlugin, {});
  // A new error can take a part away, so it belongs to the comparison. The rest is for `check` to say.
  const known = new Set(old?.findings.list().map(({ message }) => message));
  const errors = described.diagnostics.filter(({ severity, message }) => severity === 'error' && !known.has(message));
  const message = `${described.name} is compared without the packages of its bundled servers, since one side cannot be bundled.`;
  const partial = lacksBundle ? [diagnostic('bundle-not-compared', message)] : [];
  return { report: { ...described, diagnostics: [...errors, ...partial, ...diagnostics], diff: summary }, changes };
}

/** Each compared plugin with its own changes. */
export function pluginDiffs({ plugins, changes }: DiffReport): PluginDiff[] {
  const byPlugin = groupBy(changes, ({ plugin }) => plugin);
  return plugins.flatMap(({ name, diff: summary, diagnostics }) =>
    summary ? [{ ...summary, name, diagnostics, changes: byPlugin.get(name) ?? [] }] : [],
  );
}
