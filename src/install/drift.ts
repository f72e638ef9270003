import type { Bundle } from '../emit/emit.js';
import type { Plugin } from '../model/plugin.js';
import { standingOf } from './claims.js';
import type { Client } from './client.js';
import { shortfall } from './confirm.js';
import type { Site } from './installer.js';
import type { Placement } from './receipt.js';
import { markedFiles, marketplaceFiles } from './site.js';

/** How a client's files have moved away from the receipt, as clauses. It runs nothing. */
export function findDrift(client: Client, site: Site, placement: Placement, plugin: Plugin, emitted: Bundle): string[] {
  const { adapter, installer } = client;
  const bundle = markedFiles(emitted, site);
  const ours = installer?.survey(site).find((sighting) => sighting.ours);
  const copies = new Set([
    ours?.folder,
    ...placement.claims.map(({ kind, path }) => (kind === 'folder' ? path : undefined)),
  ]);
  const claimDrift = placement.claims.flatMap((claim) => {
    const standing = standingOf(claim, site);
    if (claim.kind !== 'entry')
      return standing === 'held' || claim.kind === 'folder'
        ? []
        : [`${claim.path} is ${standing === 'missing' ? 'missing' : 'changed'}`];
    const isUsersChoice = claim.isSwitch && (standing === 'changed' || ours?.enabled === false);
    return standing === 'held' || isUsersChoice
      ? []
      : [`${claim.path} has ${standing === 'missing' ? 'lost' : 'changed'} the entry in ${claim.at.join('.')}`];
  });
  return [
    installer && !ours && `${adapter.label} no longer has the plugin`,
    shortfall(site.marketplace, marketplaceFiles(client, site, plugin, bundle)),
    ...[...copies].map((folder) => folder !== undefined && folder !== site.folder && shortfall(folder, bundle)),
    ...claimDrift,
  ].filter((clause) => typeof clause === 'string');
}
