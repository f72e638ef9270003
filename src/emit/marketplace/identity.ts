import { quote } from '../../base/text/words.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { Bundle } from '../../model/contract/bundle.js';
import type { Code } from '../../model/diagnostics/codes.js';
import { within } from '../../model/diagnostics/diagnostic.js';
import type { Plugin } from '../../model/plugin.js';
import type { Identity } from '../../model/settings.js';
import type { LoadedPlugin } from '../../read/load.js';
import { SETTINGS_PLACE } from '../../read/standard/settings.js';
import type { TargetBundle } from '../bundles.js';

/** The name that a client's users install the plugin by. */
export function entryName({ settings }: Plugin, { adapter, bundle, entries }: TargetBundle): string {
  return settings.published?.[adapter.aliasOf ?? adapter.id]?.entry ?? (entries?.[0]?.name || bundle.name);
}

/** Reports a bundle that would strand installed copies, or their data. */
export function checkIdentity(
  { plugin, findings }: LoadedPlugin,
  { adapter, bundle }: TargetBundle,
  catalog?: string,
): void {
  const published = plugin?.settings.published?.[adapter.id];
  if (!plugin || !published) return;
  const report = (code: Code, key: keyof Identity, message: string) =>
    findings.report(code, within(SETTINGS_PLACE, 'published', adapter.id, key), message, { target: adapter.id });
  const dataOf = (id: string) => adapter.layouts.find((layout) => layout.id === id)?.traits.data;
  const names = { name: bundle.name, catalog };
  for (const key of ['name', 'catalog'] as const) {
    const [was, now] = [published[key], names[key]];
    if (was === undefined || now === undefined || was === now) continue;
    const what = key === 'name' ? 'the plugin' : 'its catalog';
    report(
      'identity-changed',
      key,
      `${adapter.label}'s users know ${what} as ${quote(was)}, and this build names it ${quote(now)}.`,
    );
  }
  if (
    published.layout !== undefined &&
    dataOf(published.layout) !== dataOf(bundle.layout) &&
    mayStoreData(plugin, bundle)
  ) {
    report('data-folder-moves', 'layout', dataMoveMessage(adapter, published.layout, bundle.layout));
  }
}

export function mayStoreData({ servers }: Plugin, { ledger }: Bundle, countHooks = true): boolean {
  const local = new Set(servers.filter(({ transport }) => transport === 'stdio').map(({ name }) => name));
  return ledger.some(
    ({ kind, name, outcome }) =>
      outcome !== 'dropped' && ((kind === 'hook' && countHooks) || (kind === 'server' && local.has(name))),
  );
}

export function dataMoveMessage({ label }: Adapter, from: string, to: string): string {
  return `${label} goes from the ${from} layout to the ${to} one, which has another data folder. What the plugin has stored there is not moved.`;
}

export function changesIdentity(plugins: readonly LoadedPlugin[]): boolean {
  return plugins.some(({ findings }) => findings.list().some(({ code }) => code === 'identity-changed'));
}
