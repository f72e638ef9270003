import { type PluginReport, pluginReport, type Report, report } from '../emit/report.js';
import { withPluginsOrInstalled } from '../install/installed-copy.js';
import type { Adapter } from '../model/contract/adapter.js';
import { diagnostic } from '../model/diagnostics/diagnostic.js';
import type { Findings } from '../model/diagnostics/findings.js';
import { selectTargets } from '../model/select-targets.js';
import type { LoadedPlugin } from '../read/load.js';
import { findingsIn } from '../review/findings/scan.js';
import type { CapabilityPlan } from '../review/plan/model.js';
import { capabilityPlan } from '../review/plan.js';
import { leastPolicy } from '../review/policy/emit.js';
import { enforcePolicy } from '../review/policy/enforce.js';
import { loadPolicy } from '../review/policy/load.js';
import type { PolicyVerdict } from '../review/policy/model.js';
import { originOf } from '../review/sources.js';
import type { SourceOptions, SourceOrigin } from '../source/open.js';
import { listedTools, type Matrix, readMatrix } from '../trial/matrix/file.js';

export interface InspectOptions extends SourceOptions {
  /** A policy file to enforce. Defaults to `PLUGPORT_POLICY`. */
  policy?: string;
  /** Targets to check against the policy. The plan always covers all. */
  targets?: readonly string[];
  /** A `matrix.json`, for the tools that servers listed. */
  matrix?: string;
  /** Also give the least policy that the plugins pass. */
  emitPolicy?: boolean;
}

export interface InspectedPlugin extends PluginReport {
  /** Missing when the plugin is rejected. */
  plan?: CapabilityPlan;
  policy?: PolicyVerdict;
}

export interface InspectReport extends Report<InspectedPlugin> {
  /** YAML text. */
  emittedPolicy?: string;
}

export async function inspect(adapters: readonly Adapter[], options: InspectOptions): Promise<InspectReport> {
  const targets = selectTargets(adapters, options.targets ?? []).map(({ id }) => id);
  // The shell has already emptied the file when the new policy is redirected into the one that the variable names.
  const policy = options.emitPolicy && options.policy === undefined ? undefined : loadPolicy(adapters, options.policy);
  const matrix = options.matrix === undefined ? undefined : readMatrix(options.matrix);

  return withPluginsOrInstalled(adapters, { ...options, bundling: 'optional' }, ({ plugins, origin, diagnostics }) => {
    const inspected = plugins.map((loaded): InspectedPlugin => {
      const found = planFor(loaded, adapters, origin);
      const plan = found && matrix ? withListedTools(found, matrix, loaded.findings) : found;
      const verdict = policy && enforcePolicy(policy, loaded, { adapters, origin, targets, plan });
      return { ...pluginReport(loaded, {}), plan, policy: verdict };
    });
    const plans = inspected.flatMap(({ plan }) => plan ?? []);
    const emittedPolicy = options.emitPolicy && plans.length > 0 ? leastPolicy(plans) : undefined;
    return { ...report('inspect', inspected, diagnostics), emittedPolicy };
  });
}

function planFor(loaded: LoadedPlugin, adapters: readonly Adapter[], origin: SourceOrigin): CapabilityPlan | undefined {
  const plan = loaded.plugin && capabilityPlan(loaded.plugin, adapters, originOf(origin, loaded));
  const sourceFiles = loaded.plugin?.sourceFiles;
  if (!plan || !sourceFiles || plan.findings.length === 0) return plan;
  // Conversion moves and mends text, and a reviewer needs the lines of the files that they can open.
  return { ...plan, findings: findingsIn(sourceFiles) };
}

/** What other content listed says nothing of this content, so it is not shown. */
function withListedTools(plan: CapabilityPlan, matrix: Matrix, findings: Findings): CapabilityPlan {
  const tested = matrix.plugins.find(({ digest }) => digest === plan.digest);
  if (!tested) {
    const cause = matrix.plugins.some(({ name }) => name === plan.name) ? 'is for other content of' : 'has no run of';
    findings.include([diagnostic('matrix-stale', `The matrix ${cause} ${plan.name}, so no tools are shown.`)]);
    return plan;
  }
  const servers = plan.servers.map((server) => ({
    ...server,
    tools: server.target ? undefined : listedTools(tested, server.name)?.map(({ name }) => name),
  }));
  return { ...plan, servers };
}
