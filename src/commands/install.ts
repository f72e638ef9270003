import { type CandidateOptions, withCandidates } from '../install/candidates.js';
import { clientsFor, findClient, namedTargets } from '../install/client.js';
import type { ConsentOptions } from '../install/deploy.js';
import { installedName } from '../install/installed-copy.js';
import type { Wish } from '../install/plan.js';
import type { InstallReport } from '../install/report.js';
import { type ChangeOptions, deployWishes, installedVersion, startChange } from '../install/session.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { LauncherChoice } from '../model/settings.js';

export interface InstallOptions extends CandidateOptions, ConsentOptions, ChangeOptions {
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
  const session = await startChange(adapters, options);
  const project = options.scope === 'project' ? session.project : undefined;
  const present = (targets.includes('all') ? await clientsFor(adapters, ['all']) : [])
    .filter((client) => findClient(client, session.store.machine))
    .filter(({ installer }) => project === undefined || installer?.hasProjectScope)
    .map(({ adapter }) => adapter.id)
    .filter((id) => session.policy?.targets?.includes(id) ?? true);

  return withCandidates(session, async (reader) => {
    const kept = installedName(options.source);
    const { found, diagnostics } =
      kept === undefined ? await reader.read(options) : { found: [installedVersion(session, kept)], diagnostics: [] };
    session.diagnostics.push(...diagnostics);
    const wishes = found.map(({ loaded, source }): Wish => {
      const supported = (options.targets ? undefined : loaded.plugin?.settings.targets) ?? ['all'];
      const wanted = present.filter((id) => supported.includes('all') || supported.includes(id));
      const pick = (placed: readonly string[]) => [...named, ...wanted, ...(targets.includes('all') ? placed : [])];
      return { loaded, source, project, launcher, confine, settingsFiles, targets: pick };
    });
    return deployWishes('install', session, wishes, options);
  });
}
