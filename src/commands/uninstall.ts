import { missingFrom } from '../base/lists.js';
import { didYouMean, quote } from '../base/text/words.js';
import { report } from '../emit/report.js';
import { clientsFor, namedTargets } from '../install/client.js';
import { type ConsentOptions, deploy } from '../install/deploy.js';
import { emptyReceipt, type PluginPlan } from '../install/plan.js';
import { planRemoval } from '../install/plan-target.js';
import { type Placement, sortTargets } from '../install/receipt.js';
import type { StoreOptions } from '../install/recover.js';
import type { InstallReport } from '../install/report.js';
import { storedSecrets } from '../install/secret-index.js';
import { chosenReceipt, type ScopeOptions, type Session, startSession } from '../install/session.js';
import type { Adapter } from '../model/contract/adapter.js';
import { asWarning, type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { lockFor, projectOf } from '../team/lock-file.js';
import { otherLocks } from '../team/other-locks.js';
import { type SaveOptions, save } from '../team/save.js';

export interface UninstallOptions extends StoreOptions, ScopeOptions, Pick<ConsentOptions, 'dryRun'>, SaveOptions {
  name: string;
  /** By default, every client that has it. */
  targets?: readonly string[];
  /** Also delete the plugin's data. */
  purge?: boolean;
  /** Forget a client from which the plugin cannot be taken out, and leave that client's files as they are. */
  force?: boolean;
}

/** Takes a plugin out of the clients, and with it every file and setting that plugport owns. */
export async function uninstall(adapters: readonly Adapter[], options: UninstallOptions): Promise<InstallReport> {
  const named = namedTargets(adapters, options.targets ?? []);
  if (!options.save) return takeOut(await startSession(adapters, options), options, named);
  const { name } = options;
  const lock = lockFor(options.project ?? '.');
  const entry = lock.plugins.get(name);
  if (!entry) {
    const hint = didYouMean(name, lock.plugins.keys()) ?? 'Leave --save out.';
    throw new PlugportError('not-installed', `No lock file here has a plugin named ${quote(name)}.`, { hint });
  }
  if (named.length > 0 && !entry.targets) {
    throw new PlugportError('usage', `${name} is locked for every client, so --save cannot leave one out.`, {
      hint: 'Leave --save out, or list the clients that the team wants under "targets" in the lock file.',
    });
  }
  const session = await startSession(adapters, options);
  const receipt = session.store.installation(name, projectOf(lock, entry)).read();
  const removed = receipt
    ? await takeOut(session, { ...options, scope: entry.scope }, named, lock.path)
    : report('uninstall', [], session.diagnostics);
  if (options.dryRun || !removed.ok) return removed;
  const left = named.length > 0 ? missingFrom(named, entry.targets ?? []).sort() : [];
  return save(session, lock, new Map([[name, left.length > 0 ? { ...entry, targets: left } : undefined]]), removed);
}

function takeOut(
  session: Session,
  options: UninstallOptions,
  named: readonly string[],
  savedTo = '',
): Promise<InstallReport> {
  const { name, scope, targets = ['all'], purge = false, force } = options;
  const { adapters } = session;
  const chosen = chosenReceipt(session, name, scope);
  const installation = session.store.installation(name, chosen.project);
  const hint = '`plugport sync` there brings it back, until you uninstall it there with --save.';
  for (const { path } of otherLocks({ path: savedTo }, chosen))
    session.diagnostics.push(diagnostic('lock-not-saved', `${path} still locks ${name}.`, { hint }));

  const plan = async (): Promise<PluginPlan[]> => {
    // Another run may have changed or removed it since.
    const receipt = installation.read() ?? emptyReceipt(name);
    // A first install that could not be undone has only its pending change to show what it made.
    const placementIn = (id: string) => (receipt.placements[id] ?? receipt.pending[id]?.to) as Placement;
    const { known: placed, unknown } = sortTargets(adapters, receipt);
    const absent = named.find((id) => !placed.includes(id));
    if (absent)
      throw new PlugportError('not-installed', `${name} is not installed in ${absent}.`, {
        hint: `It is in: ${placed.join(', ')}.`,
      });
    const removals = (await clientsFor(adapters, targets.includes('all') ? placed : named)).map((client) => {
      const removal = planRemoval({ installation, receipt }, client, placementIn(client.adapter.id), purge);
      const change = { ...(removal.change ?? { enabled: true, fresh: false }), force };
      return removal.change || force
        ? { ...removal, change, diagnostics: removal.diagnostics.map(asWarning) }
        : removal;
    });
    // The plugin is not gone while one of these has it.
    const left = targets.includes('all') ? unknown.map((found): Diagnostic => ({ ...found, severity: 'error' })) : [];
    const stored = removals.length === placed.length ? storedSecrets(session.store, name) : [];
    for (const input of stored)
      removals[0]?.notes.push(`${input} stays in the keyring until \`plugport secret remove ${name} ${input}\`.`);
    return [{ installation, receipt, targets: removals, diagnostics: left }];
  };
  return deploy('uninstall', session, plan, { ...options, yes: true });
}
