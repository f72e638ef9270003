import { cp, mkdtemp, realpath } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { outputJson } from 'fs-extra/esm';
import type { ProbedCatalog, ProbedPlugin } from '../../model/contract/probe.js';
import type { Sandbox } from '../../model/contract/sandbox.js';

/** How a client installs from a marketplace. */
export interface MarketplaceCommands {
  /** Where the client looks for the catalog in a marketplace folder. */
  readonly catalogFile: string;
  readonly namedByFolder?: boolean;
  addMarketplace(folder: string): Promise<unknown>;
  /** `id` is `<plugin>@<catalog>`. */
  install(id: string): Promise<unknown>;
}

export async function addThroughCatalogs(
  sandbox: Sandbox,
  plugins: readonly ProbedPlugin[],
  client: MarketplaceCommands,
): Promise<void> {
  const added = new Set<string>();
  for (const plugin of plugins) {
    const catalog = plugin.catalog ?? (await scratchCatalog(sandbox, plugin, client.catalogFile));
    if (!added.has(catalog.folder)) await client.addMarketplace(catalog.folder);
    added.add(catalog.folder);
    await client.install(`${plugin.name}@${client.namedByFolder ? basename(catalog.folder) : catalog.name}`);
  }
}

/** A catalog can only list what is inside its folder, so this one gets a copy. */
async function scratchCatalog(sandbox: Sandbox, plugin: ProbedPlugin, catalogFile: string): Promise<ProbedCatalog> {
  const folder = await mkdtemp(join(sandbox.temp, 'catalog-'));
  const name = basename(folder).toLowerCase();
  await cp(await realpath(plugin.folder), join(folder, 'plugin'), { recursive: true, verbatimSymlinks: true });
  const plugins = [{ name: plugin.name, source: './plugin' }];
  await outputJson(join(folder, catalogFile), { name, owner: { name: 'plugport' }, plugins });
  return { name, folder };
}
