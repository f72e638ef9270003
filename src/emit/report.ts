import type { Bundle, Mode } from '../model/contract/bundle.js';
import { type Diagnostic, fails } from '../model/diagnostics/diagnostic.js';
import { type LedgerEntry, losesBehaviour } from '../model/ledger.js';
import type { LoadedPlugin } from '../read/load.js';

/** What every command returns, and prints for `--json`. */
export interface Report<P = PluginReport> {
  schemaVersion: 1;
  command: string;
  ok: boolean;
  /** What concerns the run rather than one plugin. */
  diagnostics: Diagnostic[];
  plugins: P[];
}

export interface PluginReport<T = TargetReport> {
  name: string;
  version?: string;
  /** Its folder, from the working folder. */
  path: string;
  rejected: boolean;
  /** What a conforming client loads. */
  skills: string[];
  servers: string[];
  diagnostics: Diagnostic[];
  targets: Record<string, T>;
}

export interface TargetReport {
  mode: Mode;
  layout: string;
  ledger: LedgerEntry[];
}

export function targetReport({ mode, layout, ledger }: Bundle): TargetReport {
  return { mode, layout, ledger };
}

export function pluginReport<T>(
  { name, path, plugin, findings }: LoadedPlugin,
  targets: Record<string, T>,
): PluginReport<T> {
  return {
    name,
    version: plugin?.manifest.version,
    path,
    rejected: !plugin,
    skills: plugin?.skills.map((skill) => skill.name) ?? [],
    servers: plugin?.servers.filter((server) => server.portable).map((server) => server.name) ?? [],
    diagnostics: findings.list(),
    targets,
  };
}

type Judged = Pick<PluginReport<{ ledger?: LedgerEntry[] }>, 'rejected' | 'diagnostics' | 'targets'>;

/** A report that is `ok` without errors, and under `strict` without warnings or lost behaviour either. */
export function report<P extends Judged>(
  command: string,
  plugins: P[],
  diagnostics: Diagnostic[],
  strict = false,
): Report<P> {
  const losesSomething = ({ targets }: P) => Object.values(targets).some(({ ledger }) => ledger?.some(losesBehaviour));
  const isFailed = (plugin: P) =>
    plugin.rejected || fails(plugin.diagnostics, strict) || (strict && losesSomething(plugin));
  return {
    schemaVersion: 1,
    command,
    ok: !fails(diagnostics, strict) && !plugins.some(isFailed),
    diagnostics,
    plugins,
  };
}
