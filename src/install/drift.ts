import { unique } from '../base/lists.js';
import { digestOf } from '../base/tree/digest.js';
import { missingFromEngine } from '../confine/engine.js';
import type { Bundle } from '../model/contract/bundle.js';
import type { Sighting, Site } from '../model/contract/installer.js';
import type { Plugin } from '../model/plugin.js';
import { standingOf } from './claims.js';
import type { Client } from './client.js';
import { shortfall } from './confirm.js';
import { agentDrift } from './loose-agents.js';
import type { Placement } from './receipt.js';
import { markedFiles, marketplaceFiles } from './site.js';

/** The copies of the bundle that the client has in its own folders. */
export function copiesOf(site: Site, { claims }: Placement, ours: Sighting | undefined): string[] {
  const claimed = claims.filter(({ kind }) => kind === 'folder').map(({ path }) => path);
  return unique([ours?.folder ?? site.folder, ...claimed]).filter((folder) => folder !== site.folder);
}

/** Whether this version of plugport makes the very bundle that was placed. */
export function isReproduced({ bundle: placed }: Placement, { files }: Bundle): boolean {
  return placed === digestOf(files);
}

/** The files that any version of plugport would put into the bundle: those that come from the plugin unchanged. */
export function withoutGenerated(bundle: Bundle, plugin: Plugin): Bundle {
  const unchanged = new Set(plugin.files.values());
  return { ...bundle, files: new Map([...bundle.files].filter(([, file]) => unchanged.has(file))) };
}

/** How a client's files have moved away from the receipt, as clauses. It runs nothing. */
export function findDrift(client: Client, site: Site, placement: Placement, plugin: Plugin, bundle: Bundle): string[] {
  const { adapter, installer } = client;
  const ours = installer?.survey(site).find((sighting) => sighting.ours);
  const claimDrift = placement.claims.flatMap((claim) => {
    const standing = standingOf(claim, site);
    if (standing === 'held' || claim.kind === 'folder') return [];
    if (claim.kind !== 'entry') return [`${claim.path} is ${standing === 'missing' ? 'missing' : 'changed'}`];
    const isUsersChoice = standing === 'changed' || (claim.isSwitch && ours?.enabled === false);
    if (isUsersChoice) return [];
    return [`${claim.path} has ${standing === 'missing' ? 'lost' : 'changed'} the entry in ${claim.at.join('.')}`];
  });
  const engine = placement.confinement?.engine;
  const gone = engine && missingFromEngine(engine);
  return [
    gone && `${gone} is gone, so its programs do not start and its guards deny`,
    installer && !ours && `${adapter.label} no longer has the plugin`,
    shortfall(site.marketplace, marketplaceFiles(client, site, plugin, markedFiles(bundle, site))),
    ...copiesOf(site, placement, ours).map((folder) => shortfall(folder, bundle.files)),
    ...claimDrift,
    ...(ours && isReproduced(placement, bundle)
      ? agentDrift(client, site, bundle, placement.claims, ours.enabled)
      : []),
  ].filter((clause) => typeof clause === 'string');
}
