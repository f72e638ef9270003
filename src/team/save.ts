// What `--save` does.

import { existsSync } from 'node:fs';
import { isSecretName } from '../base/text/credentials.js';
import { displayPath } from '../base/text/display-path.js';
import { isSameJson, unlessEmpty } from '../base/text/json.js';
import { pathWithin } from '../base/tree/disk.js';
import { pluginDigest } from '../emit/emit.js';
import { realPathOf } from '../emit/output/files.js';
import type { ConsentOptions } from '../install/deploy.js';
import type { Wish } from '../install/plan.js';
import { exclusively } from '../install/recover.js';
import type { InstalledPlugin, InstallReport } from '../install/report.js';
import { deployWishes, type Session } from '../install/session.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { entryFor, fromLock } from './entries.js';
import { type Lock, type LockEntry, readLock, writeLock } from './lock-file.js';
import { otherLocks } from './other-locks.js';

/** `undefined` takes a plugin out. */
export type LockChanges = Map<string, LockEntry | undefined>;

export interface SaveOptions {
  /** Also record the result in the nearest lock file, or in a new one. */
  save?: boolean;
}

/** Installs, and with a `lock` saves what went in. `named` are the targets to save: none for all, or missing to keep them. */
export async function deployAndSave(
  command: string,
  session: Session,
  wishes: readonly Wish[],
  options: ConsentOptions,
  lock: Lock | undefined,
  named?: readonly string[],
): Promise<InstallReport> {
  for (const { loaded, source, project } of wishes) {
    if (lock) assertNoCredential(source.origin.location);
    const receipt = loaded.plugin && session.store.installation(loaded.name, project).read();
    const digest = loaded.plugin && pluginDigest(loaded.plugin);
    if (!receipt || !digest || digest === receipt.copies[0]?.digest) continue;
    const left = otherLocks(lock ?? { path: '' }, receipt).filter(({ entry }) => entry.digest !== digest);
    const hint = 'Run this there with --save, or go back with `plugport sync`.';
    for (const { path } of left)
      session.diagnostics.push(
        diagnostic('lock-not-saved', `${displayPath(path)} locks another version of ${loaded.name}.`, { hint }),
      );
  }
  const report = await deployWishes(
    command,
    session,
    wishes.map((wish) => ({ ...wish, lock: lock?.path })),
    options,
  );
  return lock && !options.dryRun
    ? save(session, lock, installedEntries(session, lock, report.plugins, named), report)
    : report;
}

/** A URL's user and password are never stored, but its query is part of the address. */
function assertNoCredential(location: string): void {
  const name = [...(URL.parse(location)?.searchParams.keys() ?? [])].find(
    (key) => isSecretName(key) || /sig(?:nature)?$/i.test(key),
  );
  if (name === undefined) return;
  throw new PlugportError(
    'usage',
    `The source's URL holds a credential in "${name}", and a lock file is for committing.`,
    {
      hint: 'Use a URL with no token, or a git source.',
    },
  );
}

const REFUSALS: readonly string[] = ['consent-missing', 'widening-refused', 'policy-violation'];

function installedEntries(
  { store }: Session,
  lock: Lock,
  plugins: readonly InstalledPlugin[],
  named?: readonly string[],
): LockChanges {
  const changes: LockChanges = new Map();
  for (const { name, project, scope, digest, rejected, diagnostics } of plugins) {
    const isRefused = rejected || diagnostics.some(({ code }) => REFUSALS.includes(code));
    const { copies: [copy] = [], placements = {} } = (!isRefused && store.installation(name, project).read()) || {};
    if (!copy || copy.digest !== digest) continue;
    const old = lock.plugins.get(name);
    // Naming a client adds it. An entry for every client stays one.
    const taken = named?.filter((id) => placements[id]) ?? [];
    const targets =
      named && (!old || old.targets) ? [...new Set([...(old?.targets ?? []), ...taken])].sort() : old?.targets;
    const confine = Object.values(placements).some(({ confinement }) => confinement) || undefined;
    changes.set(
      name,
      entryFor(lock, copy, { scope, targets: named?.length === 0 ? undefined : unlessEmpty(targets), confine }),
    );
  }
  return changes;
}

/** Writes the changes, and says so in the report. */
export async function save(
  { store, policy }: Session,
  lock: Lock,
  changes: LockChanges,
  report: InstallReport,
): Promise<InstallReport> {
  if (changes.size === 0) return report;
  return exclusively(store, {}, async () => {
    // Another run may have saved since.
    const current = existsSync(lock.path) ? readLock(lock.path) : lock;
    const changed = [...changes].filter(([name, entry]) => !isSameJson(entry, current.plugins.get(name)));
    for (const [name, entry] of changed) {
      if (entry) current.plugins.set(name, entry);
      else current.plugins.delete(name);
    }
    const policyFile = policy && realPathOf(policy.path);
    const isInProject = policyFile !== undefined && pathWithin(lock.project, policyFile) !== undefined;
    const ofProject = isInProject ? fromLock(lock, policyFile) : current.policy;
    if (changed.length > 0 || ofProject !== current.policy) writeLock({ ...current, policy: ofProject });
    const diagnostics = [
      ...report.diagnostics,
      ...changed.flatMap(([name, entry]) => (entry ? outsideProject(name, entry) : [])),
    ];
    return {
      ...report,
      diagnostics,
      lock: { path: displayPath(lock.path), saved: [...(report.lock?.saved ?? []), ...changed.map(([name]) => name)] },
    };
  });
}

function outsideProject(name: string, { source, signers = '' }: LockEntry): Diagnostic[] {
  return [source, signers]
    .filter((path) => /^(?:\.\.(?:\/|$)|file:)/.test(path))
    .map((path) => diagnostic('lock-not-portable', `${name} is locked to ${path}, which is outside the project.`));
}
