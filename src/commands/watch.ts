import { join } from 'node:path';
import { isSameJson } from '../base/text/json.js';
import { report } from '../emit/report.js';
import type { Question } from '../install/deploy.js';
import type { InstallReport } from '../install/report.js';
import { onEachChange } from '../install/watch.js';
import type { Adapter } from '../model/contract/adapter.js';
import { fails } from '../model/diagnostics/diagnostic.js';
import { explainError, PlugportError } from '../model/diagnostics/error.js';
import { parseAddress } from '../source/address.js';
import { type InstallOptions, install } from './install.js';

export interface WatchOptions extends InstallOptions {
  /** Gets the first install's report, then that of each change to what ships. */
  onReport(report: InstallReport): void;
  /** Called once, when the first install is over and the watching begins. */
  onIdle?(): void;
  signal?: AbortSignal;
}

/** Installs a folder, and again on each change. Consent to the first plan covers later ones that widen nothing. */
export async function watch(adapters: readonly Adapter[], options: WatchOptions): Promise<InstallReport> {
  const { kind, location, subfolder = '' } = parseAddress(options);
  if (kind !== 'folder' || options.dryRun || options.save)
    throw new PlugportError('usage', '--watch takes a local folder, and no --dry-run or --save.');
  let last: InstallReport | undefined;
  const stateOf = ({ plugins, diagnostics }: InstallReport) => [
    diagnostics,
    plugins.map(({ digest, diagnostics }) => [digest, fails(diagnostics) && diagnostics]),
  ];

  await onEachChange(join(location, subfolder), options.signal, async () => {
    const previous = last;
    const hasConsent = previous !== undefined;
    last = hasConsent
      ? await install(adapters, { ...options, yes: true, onPlan: undefined, ask: options.ask && askAbout }).catch(
          (error) => report('install', [], [explainError(error)]),
        )
      : await install(adapters, options);
    if (!previous || !isSameJson(stateOf(previous), stateOf(last))) options.onReport(last);
    if (hasConsent) return true;
    const isIn = last.plugins.some(({ targets }) =>
      Object.values(targets).some(({ status }) => status !== 'planned' && status !== 'failed'),
    );
    if (isIn) options.onIdle?.();
    return isIn;
  });
  return last ?? report('install', [], []);

  async function askAbout(question: Question): Promise<boolean> {
    options.onPlan?.(question.plan);
    return (await options.ask?.(question)) ?? false;
  }
}
