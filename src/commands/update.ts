import { existsSync } from 'node:fs';
import { foldersUp } from '../base/tree/disk.js';
import { report } from '../emit/report.js';
import { type CandidateReader, withCandidates } from '../install/candidates.js';
import type { ConsentOptions } from '../install/deploy.js';
import type { Wish } from '../install/plan.js';
import type { Receipt } from '../install/receipt.js';
import type { InstallReport } from '../install/report.js';
import { type ChangeOptions, chosenReceipt, keptVersion, type Session, startChange } from '../install/session.js';
import type { Adapter } from '../model/contract/adapter.js';
import { diagnostic } from '../model/diagnostics/diagnostic.js';
import { explainError, PlugportError } from '../model/diagnostics/error.js';
import { sourceOf } from '../team/entries.js';
import { type Lock, lockFor, policyOf, projectOf } from '../team/lock-file.js';
import { type LockedUpdate, planLockedUpdate } from '../team/locked-update.js';
import { deployAndSave, type SaveOptions, save } from '../team/save.js';

export interface UpdateOptions extends ConsentOptions, ChangeOptions, SaveOptions {
  /** By default, every plugin of the user and of the projects that the working folder is in. */
  name?: string;
  /** Moves a plugin from git to this branch, tag or commit. */
  ref?: string;
  /** As for `install`. */
  confine?: boolean;
}

/** Reads each plugin's source again, and brings its clients to what that holds now, whatever the version says. */
export async function update(adapters: readonly Adapter[], options: UpdateOptions): Promise<InstallReport> {
  const { name, ref } = options;
  if (ref !== undefined && name === undefined) throw new PlugportError('usage', '--ref needs the name of a plugin.');
  // With --save the lock file says what there is to update. A dry run shows its plugins too, installed or not.
  const lock = options.save || options.dryRun ? lockFor(options.project ?? '.') : undefined;
  const session = await startChange(adapters, options, lock && policyOf(lock));
  const subjects = subjectsOf(session, lock, options);

  return withCandidates(session, async (reader) => {
    const [wishes, uninstalled]: [Wish[], LockedUpdate[]] = [[], []];
    for (const subject of subjects) {
      try {
        const { receipt, name } = subject;
        const latest = await latestVersion(session, reader, subject, options);
        if (receipt)
          wishes.push(...latest.map((wish) => ({ ...wish, project: receipt.project, confine: options.confine })));
        else if (lock && latest[0])
          uninstalled.push(await planLockedUpdate(session, reader, lock, name, latest[0], options));
      } catch (error) {
        const fault = explainError(error);
        const hint =
          fault.code === 'source-not-found'
            ? 'It stays installed. To update it from another place, run `plugport install` on that.'
            : fault.hint;
        session.diagnostics.push({ ...fault, hint, message: `${subject.name} was not updated. ${fault.message}` });
      }
    }
    const deployed = await deployAndSave('update', session, wishes, options, options.save ? lock : undefined);
    if (!lock || uninstalled.length === 0) return deployed;
    const plugins = [...deployed.plugins, ...uninstalled.map(({ plugin }) => plugin)];
    const whole = { ...deployed, ...report('update', plugins, deployed.diagnostics) };
    const changes = new Map(uninstalled.flatMap(({ plugin, entry }) => (entry ? [[plugin.name, entry] as const] : [])));
    return options.dryRun ? whole : save(session, lock, changes, whole);
  });
}

/** A plugin to update, and where to look for its new version. One that is only locked has no receipt. */
interface Updatable {
  name: string;
  source: Wish['source'];
  receipt?: Receipt;
}

function subjectsOf(
  session: Session,
  lock: Lock | undefined,
  { name, scope, save, dryRun }: UpdateOptions,
): Updatable[] {
  const { store, diagnostics } = session;
  const locked = [...(lock?.plugins ?? [])]
    .filter(([each, entry]) => each === (name ?? each) && entry.scope === (scope ?? entry.scope))
    .map(([name, entry]) => {
      const receipt = store.installation(name, projectOf(lock as Lock, entry)).read();
      // What --save would change is told from the locked version, whichever is installed.
      const isAside = save && dryRun && receipt?.copies[0]?.digest !== entry.digest;
      return { name, source: sourceOf(lock as Lock, entry), receipt: isAside ? undefined : receipt };
    });
  if (save && name === undefined && !existsSync(lock?.path ?? ''))
    throw new PlugportError('lock-missing', 'There is no lock file to update.');
  if (save && (name === undefined || locked.length > 0)) return locked;

  const uninstalled = locked.filter(({ receipt }) => !receipt);
  if (name !== undefined && uninstalled.length > 0) return uninstalled;
  const isInScope = ({ project }: Receipt) =>
    project === undefined ? scope !== 'project' : scope !== 'user' && foldersUp(session.project).includes(project);
  const receipts =
    name === undefined
      ? store.receipts((fault) => diagnostics.push(fault)).filter(isInScope)
      : [chosenReceipt(session, name, scope)];
  const installed = receipts.flatMap((receipt) =>
    receipt.copies.slice(0, 1).map((source) => ({ name: receipt.name, source, receipt })),
  );
  return [...installed, ...uninstalled];
}

async function latestVersion(
  session: Session,
  reader: CandidateReader,
  { name, source: { origin, reopen }, receipt }: Updatable,
  { ref, onProgress }: UpdateOptions,
): Promise<Wish[]> {
  // Its hash allows no other content, so there is nothing to fetch.
  if (reopen.pinned && ref === undefined) {
    session.diagnostics.push(diagnostic('source-pinned', `${name} is pinned to its archive's SHA-256.`));
    const current = receipt?.copies[0];
    return receipt && current && current.origin.revision === origin.revision
      ? [keptVersion(session, receipt, current)]
      : [];
  }
  if (origin.kind === 'git') onProgress?.(`${name}: fetching ${origin.location}`);
  const { found, diagnostics } = await reader.read({
    ...reopen,
    source: origin.location,
    ref: ref ?? origin.ref,
    subfolder: origin.subfolder,
    plugin: name,
  });
  session.diagnostics.push(...diagnostics);
  return found;
}
