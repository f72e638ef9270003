import { readdirSync, statSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { unique } from '../base/lists.js';
import { clientsFor } from '../install/client.js';
import { copiesOf } from '../install/drift.js';
import type { Session } from '../install/session.js';
import { siteFor } from '../install/site.js';
import type { Lock } from './lock-file.js';
import type { WatchList } from './stamp.js';

const VARIABLES = ['PATH', 'HOME', 'USERPROFILE', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'PLUGPORT_POLICY'];

function withAllBelow(path: string): string[] {
  const below = statSync(path, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(path, { recursive: true, encoding: 'utf8' })
    : [];
  return [path, ...below.map((name) => join(path, name))];
}

/** What could change so that a machine which matches a lock file no longer does. */
export async function watchedFor({ adapters, store, policy }: Session, lock: Lock): Promise<WatchList> {
  const { machine } = store;
  const clients = await clientsFor(adapters, ['all']);
  const paths = [lock.path, ...(policy ? [resolve(policy.path)] : []), ...(machine.env.PATH ?? '').split(delimiter)];
  for (const { name, project, placements } of store.receipts().filter(({ locks }) => locks?.[lock.path])) {
    const installation = store.installation(name, project);
    paths.push(installation.folder, join(installation.folder, 'receipt.json'));
    for (const client of clients) {
      const placement = placements[client.adapter.id];
      if (!placement) continue;
      const site = siteFor(installation, project, client, placement);
      const ours = client.installer?.survey(site).find((sighting) => sighting.ours);
      const { program = [], nodes = [] } = placement.confinement?.engine ?? {};
      paths.push(
        ...[site.marketplace, ...copiesOf(site, placement, ours)].flatMap(withAllBelow),
        ...placement.claims.map(({ path }) => path),
        ...(client.installer?.touches?.(site) ?? []),
        ...[program, nodes].flat(),
      );
    }
  }
  return {
    paths: unique(paths),
    presences: clients.flatMap(({ installer }) => installer?.folders?.(machine) ?? []),
    variables: unique([...VARIABLES, ...clients.flatMap(({ installer }) => installer?.variables ?? [])]),
  };
}
