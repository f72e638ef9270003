import { quote } from '../base/text/words.js';
import { type BundleOptions, byTarget, emitBundles, type TargetBundle } from '../emit/bundles.js';
import { pluginReport, type Report, report, targetReport } from '../emit/report.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Loss } from '../model/contract/bundle.js';
import type { Findings } from '../model/diagnostics/findings.js';
import { isToldByServer } from '../model/ledger.js';
import { selectTargets } from '../model/select-targets.js';
import { inputNamesOf, type Server } from '../model/server.js';
import { MANIFEST_FILE } from '../model/standard.js';
import { withPlugins } from '../read/load.js';
import { readScenarios } from '../read/scenarios/read.js';
import type { SourceOptions } from '../source/open.js';

export interface CheckOptions extends SourceOptions, Pick<BundleOptions, 'targets'> {
  /** Also fail on a warning. */
  strict?: boolean;
}

export async function check(adapters: readonly Adapter[], options: CheckOptions): Promise<Report> {
  selectTargets(adapters, options.targets ?? []);
  return withPlugins(adapters, { ...options, portableOnly: true }, ({ plugins, diagnostics }) => {
    const reports = plugins.map((loaded) => {
      readScenarios(loaded, adapters);
      const bundles = emitBundles(adapters, loaded, options, []);
      for (const built of bundles) warnOfLosses(loaded.findings, built, loaded.plugin?.servers ?? []);
      const targets = byTarget(bundles, ({ bundle }) => targetReport(bundle));
      return pluginReport(loaded, targets);
    });
    return report('check', reports, diagnostics, options.strict);
  });
}

function warnOfLosses(findings: Findings, { adapter, bundle }: TargetBundle, servers: readonly Server[]): void {
  const warn = (
    code: 'target-drops' | 'target-degrades' | 'target-needs-bundle',
    { kind, name, outcome, reason, place }: Loss,
  ) => {
    const verdict = code === 'target-needs-bundle' ? 'needs its bundle' : `is ${outcome}`;
    const message = `For ${adapter.id}, ${kind} ${quote(name)} ${verdict}. ${reason}`;
    findings.report(code, place ?? { file: MANIFEST_FILE }, message, { target: adapter.id, part: { kind, name } });
  };
  for (const loss of bundle.losses.filter((each) => !isToldByServer(each, bundle.losses)))
    warn(loss.outcome === 'dropped' ? 'target-drops' : 'target-degrades', loss);

  // A launcher is routine. A remote server that works only in the bundle surprises authors who publish the package.
  const plainRemote = new Set(
    servers
      .filter((server) => server.transport !== 'stdio' && server.portable && inputNamesOf(server).length === 0)
      .map(({ name }) => name),
  );
  for (const loss of bundle.avoided)
    if (loss.kind === 'server' && plainRemote.has(loss.name)) warn('target-needs-bundle', loss);
}
