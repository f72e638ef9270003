import { sentenceList } from '../base/text/words.js';
import type { Client } from '../install/client.js';
import { inScope } from '../install/found-clients.js';
import type { Receipt } from '../install/receipt.js';
import type { Installation, Store } from '../install/store.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { type Lock, type LockEntry, projectOf } from './lock-file.js';
import { conflictOver } from './other-locks.js';

/** One entry of the lock on this machine. */
export interface Assignment {
  name: string;
  entry: LockEntry;
  installation: Installation;
  receipt?: Receipt;
  /** The clients that should have it, before the plugin's own `targets` setting narrows them. */
  targets: string[];
  diagnostics: Diagnostic[];
}

export function assign(store: Store, lock: Lock, clients: readonly Client[]): Assignment[] {
  return [...lock.plugins].map(([name, entry]) => {
    const project = projectOf(lock, entry);
    const installation = store.installation(name, project);
    const receipt = installation.read();
    const named = clients.filter(({ adapter }) => entry.targets?.includes(adapter.id) ?? true);
    const conflictIn = ({ adapter, installer }: Client) => {
      const sharing = project && installer?.sharesCopy ? store.siblingsOf(name, project) : [];
      // Where it has the plugin already, it may be running the other project's version.
      const severity = receipt?.placements[adapter.id] ? 'error' : 'warning';
      const where = `in ${adapter.label}${severity === 'warning' ? ', which is left out' : ''}`;
      const conflicts = sharing
        .filter((other) => other.project && other.placements[adapter.id])
        .flatMap((other) => conflictOver(lock, other, entry.digest, where) ?? []);
      return conflicts
        .slice(0, 1)
        .map((conflict): Diagnostic => ({ ...conflict, severity, hint: 'Lock the same version in both.' }));
    };
    const conflicts = new Map(named.map((client) => [client, conflictIn(client)]));
    const { targets, diagnostics } = inScope(
      named.filter((client) => conflicts.get(client)?.length === 0),
      project,
    );
    if (named.length === 0 && entry.targets) {
      const message = `${name} is locked for ${sentenceList(entry.targets)} alone, so it is not installed here.`;
      diagnostics.push(
        diagnostic('client-skipped', message, {
          hint: 'To have it elsewhere, run `plugport install` with --target and --save.',
        }),
      );
    }
    return {
      name,
      entry,
      installation,
      receipt,
      targets,
      diagnostics: [...diagnostics, ...[...conflicts.values()].flat()],
    };
  });
}

/** An entry that names no target follows the plugin's own setting. */
export const supportedAmong = (targets: readonly string[], entry: LockEntry, setting: readonly string[] | undefined) =>
  targets.filter((id) => entry.targets || !setting || setting.includes('all') || setting.includes(id));
