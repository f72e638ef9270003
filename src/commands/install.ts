import { type CandidateOptions, withCandidates } from '../install/candidates.js';
import { namedTargets } from '../install/client.js';
import type { ConsentOptions } from '../install/deploy.js';
import { foundClients, inScope } from '../install/found-clients.js';
import { installedName } from '../install/installed-copy.js';
import type { Wish } from '../install/plan.js';
import type { InstallReport } from '../install/report.js';
import { type ChangeOptions, installedVersion, startChange } from '../install/session.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { LauncherChoice } from '../model/settings.js';
import { lockFor, policyOf } from '../team/lock-file.js';
import { deployAndSave, type SaveOptions } from '../team/save.js';

export interface InstallOptions extends CandidateOptions, ConsentOptions, ChangeOptions, SaveOptions {
  /** Target ids. By default, and for `all`, the clients that are found. */
  targets?: readonly string[];
  launcher?: LauncherChoice;
  /** `true` grants a plugin only its inputs, unless it has a grant already, and `false` lifts its confinement. */
  confine?: boolean;
  /** Further settings files to register the plugin in, by target. */
  settingsFiles?: Readonly<Record<string, readonly string[]>>;
}

/** Puts a source's plugins into the clients, and checks that each took them. Over an earlier install it is an update. */
export async function install(adapters: readonly Adapter[], options: InstallOptions): Promise<InstallReport> {
  const { targets = ['all'], launcher, confine, settingsFiles = {} } = options;
  const named = namedTargets(adapters, [...targets, ...Object.keys(settingsFiles)]);
  const lock = options.save ? lockFor(options.project ?? '.') : undefined;
  const session = await startChange(adapters, options, lock && policyOf(lock));
  const project = options.scope === 'project' ? (lock?.project ?? session.project) : undefined;
  const found = targets.includes('all') ? await foundClients(adapters, session.store.machine, session.policy) : [];
  const present = inScope(found, project);
  session.diagnostics.push(...present.diagnostics);

  return withCandidates(session, async (reader) => {
    const kept = installedName(options.source);
    const { found, diagnostics } =
      kept === undefined ? await reader.read(options) : { found: [installedVersion(session, kept)], diagnostics: [] };
    session.diagnostics.push(...diagnostics);
    const wishes = found.map(({ loaded, source }): Wish => {
      const supported = (options.targets ? undefined : loaded.plugin?.settings.targets) ?? ['all'];
      const wanted = present.targets.filter((id) => supported.includes('all') || supported.includes(id));
      const pick = (placed: readonly string[]) => [...named, ...wanted, ...(targets.includes('all') ? placed : [])];
      return { loaded, source, project, launcher, confine, settingsFiles, targets: pick };
    });
    const saved = options.targets && (targets.includes('all') ? [] : named);
    return deployAndSave('install', session, wishes, options, lock, saved);
  });
}
