import { existsSync } from 'node:fs';
import type { Adapter } from '../model/contract/adapter.js';
import { type LoadedSource, type LoadOptions, withPlugins } from '../read/load.js';
import { fullOrigin } from './receipt.js';

const PREFIX = 'installed:';

/** The name in the source `installed:NAME`. As with any source, a path that exists wins. */
export function installedName(source = ''): string | undefined {
  return source.startsWith(PREFIX) && !existsSync(source) ? source.slice(PREFIX.length) : undefined;
}

/** Like `withPlugins`, and reads `installed:NAME` from plugport's own copy: the user's, or else this project's. */
export async function withPluginsOrInstalled<T>(
  adapters: readonly Adapter[],
  options: LoadOptions,
  use: (source: LoadedSource) => T | Promise<T>,
): Promise<T> {
  const name = installedName(options.source);
  if (name === undefined) return withPlugins(adapters, options, use);
  const { installedVersion, startSession } = await import('./session.js');
  const { loaded, source } = installedVersion(await startSession(adapters, { dryRun: true }), name);
  const catalog = { entries: [], diagnostics: [] };
  return use({
    root: loaded.root,
    origin: fullOrigin(source),
    plugins: [loaded],
    unpicked: [],
    catalog,
    diagnostics: [],
  });
}
