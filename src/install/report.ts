import { uniqueBy } from '../base/lists.js';
import { displayPath } from '../base/text/display-path.js';
import { type PluginReport, pluginReport, type Report, type TargetReport, targetReport } from '../emit/report.js';
import { asWarning, fails } from '../model/diagnostics/diagnostic.js';
import type { PluginDiff } from '../review/diff/model.js';
import type { CapabilityPlan } from '../review/plan/model.js';
import type { SourceOrigin } from '../source/open.js';
import { type ConfinementReport, describeConfinement } from './confinement.js';
import type { PluginPlan } from './plan.js';
import type { InstallStatus } from './receipt.js';
import type { Scope } from './store.js';
import type { ChangeResult } from './transaction.js';

export interface InstalledTarget extends Partial<TargetReport> {
  /** `planned` stands until a change has consent and is carried out. */
  status: InstallStatus | 'planned' | 'removed';
  /** Whether this run changes the client, or would. */
  changed: boolean;
  enabled: boolean;
  /** The bundle that the client is given, from the working folder. */
  path: string;
  /** `PLUGIN_DATA`. */
  data?: string;
  /** What is written outside plugport's own folder. */
  files: string[];
  /** What is left for the user to do or know. For a `manual` target, the steps. */
  notes: string[];
  confinement?: ConfinementReport;
}

export interface InstalledPlugin extends PluginReport<InstalledTarget> {
  scope: Scope;
  project?: string;
  source?: SourceOrigin;
  digest?: string;
  plan?: CapabilityPlan;
  /** From the version that was installed. */
  diff?: PluginDiff;
}

export interface InstallReport extends Report<InstalledPlugin> {
  /** The lock file that was saved or followed, from the working folder, and the plugins whose entries changed. */
  lock?: { path: string; saved: string[] };
}

/** With no `results`, the plan is reported as it stands before consent. */
export function describePlan(plan: PluginPlan, results?: ReadonlyMap<string, ChangeResult>): InstalledPlugin {
  const { loaded, receipt, installation, copy = receipt.copies[0] } = plan;
  const placements = results ? (installation.read()?.placements ?? {}) : receipt.placements;
  const targets = plan.targets.map(({ client, site, bundle, change, enabled, files, notes, diagnostics }) => {
    const { id } = client.adapter;
    const result = results?.get(id);
    const failed = fails(diagnostics) || result?.failed;
    const target: InstalledTarget = {
      status: failed ? 'failed' : change && !result ? 'planned' : (placements[id]?.status ?? 'removed'),
      changed: change !== undefined && !failed,
      enabled: enabled && !result?.diagnostics.some(({ code }) => code === 'plugin-disabled'),
      path: displayPath(site.folder),
      data: (change?.to ?? placements[id])?.data,
      files,
      notes: failed ? [] : notes,
      confinement: describeConfinement((change && !failed ? change.to : placements[id])?.confinement),
      ...(bundle && targetReport(bundle)),
    };
    return [id, target] as const;
  });
  const unread = {
    name: receipt.name,
    version: copy?.version,
    path: displayPath(installation.folder),
    rejected: false,
    skills: [],
    servers: [],
    diagnostics: [],
  };
  const described = loaded ? pluginReport(loaded, {}) : unread;
  // Clients load what is valid in a plugin and skip the rest, and so does an install.
  const tolerated = described.diagnostics.map((found) =>
    described.rejected || found.code === 'policy-violation' ? found : asWarning(found),
  );
  const ofTargets = plan.targets.flatMap(({ client, diagnostics }) => [
    ...diagnostics,
    ...(results?.get(client.adapter.id)?.diagnostics ?? []),
  ]);
  return {
    ...described,
    diagnostics: uniqueBy([...tolerated, ...plan.diagnostics, ...ofTargets], (found) => JSON.stringify(found)),
    targets: Object.fromEntries(targets),
    scope: receipt.project === undefined ? 'user' : 'project',
    project: receipt.project,
    source: copy?.origin,
    digest: copy?.digest,
    plan: plan.capabilities,
    diff: plan.diff,
  };
}
