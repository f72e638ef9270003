import { existsSync } from 'node:fs';
import { displayPath } from '../base/text/display-path.js';
import { DiskTree } from '../base/tree/disk.js';
import { type PluginReport, type Report, report, type TargetReport } from '../emit/report.js';
import { type Client, loadClient } from '../install/client.js';
import { type ConfinementReport, describeConfinement } from '../install/confinement.js';
import { partNames } from '../install/part-names.js';
import { copyIn, fullOrigin, type Placement, type Receipt, sortTargets } from '../install/receipt.js';
import type { StoreOptions } from '../install/recover.js';
import { type Session, startSession } from '../install/session.js';
import { siteFor } from '../install/site.js';
import type { Scope } from '../install/store.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Site } from '../model/contract/installer.js';
import type { SourceOrigin } from '../source/open.js';

export interface ListedTarget extends Partial<TargetReport> {
  status: Placement['status'];
  /** The version that this client has. It lags when the client failed an update, or was left out of one. */
  version?: string;
  digest: string;
  /** Missing when the client's files do not show the plugin. */
  enabled?: boolean;
  /** The bundle that the client is given, from the working folder. */
  path: string;
  data?: string;
  /** What plugport wrote outside its own folder, with the place of each setting in its file. */
  owns: { path: string; setting?: string[] }[];
  confinement?: ConfinementReport;
}

export interface ListedPlugin<T = ListedTarget> extends PluginReport<T> {
  scope: Scope;
  project?: string;
  /** Its `subfolder` leads all the way to the plugin. */
  source: SourceOrigin;
  digest: string;
  /** What `rollback` returns to. */
  previous?: { version?: string; digest: string };
}

export type ListReport = Report<ListedPlugin>;

/** What plugport has installed, in every scope, from its receipts. */
export async function list(adapters: readonly Adapter[], options: StoreOptions): Promise<ListReport> {
  const session = await startSession(adapters, options);
  const receipts = session.store.receipts((fault) => session.diagnostics.push(fault));
  const described = await Promise.all(receipts.map((receipt) => describeReceipt(session, receipt)));
  const plugins = described.filter((plugin) => plugin !== undefined);
  return report('list', plugins, session.diagnostics);
}

export async function describeReceipt(
  { adapters, store }: Session,
  receipt: Receipt,
): Promise<ListedPlugin | undefined> {
  const { name, project, placements } = receipt;
  const [current, previous] = receipt.copies;
  if (!current) return undefined;
  const installation = store.installation(name, project);
  const targets: Record<string, ListedTarget> = {};
  for (const adapter of adapters) {
    const placement = placements[adapter.id];
    if (!placement) continue;
    const { status, digest, data, claims } = placement;
    const client = await loadClient(adapter);
    const site = siteFor(installation, project, client, placement);
    const owns = claims.map((claim) => ({
      path: claim.path,
      setting: claim.kind === 'entry' ? [...claim.at, ...(claim.key ? [claim.key] : [])] : undefined,
    }));
    targets[adapter.id] = {
      status,
      version: copyIn(receipt, digest)?.version,
      digest,
      enabled: isEnabled(client, site),
      path: displayPath(site.folder),
      data,
      owns,
      confinement: describeConfinement(placement.confinement),
    };
  }
  const root = installation.copyFolder(current.digest);
  const names = existsSync(root) ? partNames(new DiskTree(root)) : { skill: [], server: [] };
  return {
    name,
    version: current.version,
    path: displayPath(root),
    rejected: false,
    skills: names.skill,
    servers: names.server,
    diagnostics: sortTargets(adapters, receipt).unknown,
    targets,
    scope: project === undefined ? 'user' : 'project',
    project,
    source: fullOrigin(current),
    digest: current.digest,
    previous: previous && { version: previous.version, digest: previous.digest },
  };
}

function isEnabled({ installer }: Client, site: Site): boolean | undefined {
  try {
    return installer ? installer.survey(site).find(({ ours }) => ours)?.enabled : true;
  } catch {
    // `doctor` says what is wrong with the client's files.
    return undefined;
  }
}
