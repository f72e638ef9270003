import { join, resolve } from 'node:path';
import { asObject, asString, type JsonObject, own } from '../../src/adapter/data.js';
import type { Claim, Sighting, Site } from '../../src/adapter/index.js';
import { objectsIn, peekSettings } from '../../src/adapter/installing.js';

/** For the clients whose settings name marketplaces under `extraKnownMarketplaces`, and plugins under `enabledPlugins`. */

export const catalogId = ({ name, catalog }: Site) => `${name}@${catalog}`;

/**
 * These are what the client's own commands would write. Finding them there, the commands leave the file alone;
 * otherwise they write all of it anew, without its comments or its order.
 */
export function catalogClaims(site: Site, path: string): Extract<Claim, { kind: 'entry' }>[] {
  return [
    {
      kind: 'entry',
      path,
      at: ['extraKnownMarketplaces'],
      key: site.catalog,
      value: { source: { source: 'directory', path: site.marketplace } },
    },
    { kind: 'entry', path, at: ['enabledPlugins'], key: catalogId(site), value: true, isSwitch: true },
  ];
}

/** The folder of a marketplace that is on this machine. */
export function marketplaceFolder(marketplaces: JsonObject, catalog: string): string | undefined {
  return asString(asObject(asObject(own(marketplaces, catalog)).source).path);
}

/** Where a local marketplace keeps a plugin, by the first of `catalogFiles` that it has. */
export function folderInCatalog(
  marketplace: string | undefined,
  catalogFiles: readonly string[],
  name: string,
): string | undefined {
  if (marketplace === undefined) return undefined;
  const entries = catalogFiles.flatMap((file) => objectsIn(peekSettings(join(marketplace, file)).plugins));
  const source = asString(entries.find((entry) => entry.name === name)?.source);
  return source === undefined ? undefined : resolve(marketplace, source);
}

/** A plugin `<name>@<catalog>`, whose catalog the client finds in `marketplace`. */
export function catalogSighting(
  site: Site,
  id: string,
  marketplace: string | undefined,
  found: Pick<Sighting, 'folder' | 'enabled'>,
): Sighting {
  const isOurId = id === catalogId(site);
  return {
    ...found,
    name: splitId(id).name,
    ours: isOurId && (marketplace ?? site.marketplace) === site.marketplace,
    coexists: !isOurId,
  };
}

export function splitId(id: string): { name: string; catalog: string } {
  const at = id.lastIndexOf('@');
  return at < 0 ? { name: id, catalog: '' } : { name: id.slice(0, at), catalog: id.slice(at + 1) };
}
