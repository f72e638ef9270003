// What a bundle alone cannot give a client, and `install` can.

import type { Adapter } from '../model/contract/adapter.js';
import type { Bundle } from '../model/contract/bundle.js';
import type { Draft } from '../model/contract/draft.js';
import { type Change, degraded, type LedgerEntry, type LedgerKind, partKey } from '../model/ledger.js';

/** The loss of whoever gets the bundle in another way. `cause` is a clause about the client. */
export function onlyByInstall(cause: string): Change {
  return { ...degraded(`${cause}, so a user gets this one only from \`plugport install\`.`), untilInstalled: true };
}

/** What a translated part of this kind loses by the way that it reaches the client. */
export function deliveryOf({ traits: { parts }, label }: Draft, kind: LedgerKind): Change[] {
  const isLoose = kind === 'agent' ? parts?.formats?.agent?.loose : parts?.byInstall?.some((each) => each === kind);
  return isLoose ? [onlyByInstall(`${label} loads no ${kind} from a plugin`)] : [];
}

/** The bundle as `install` puts it into `folder`, and as it is then accounted to its user. */
export function asInstalled(bundle: Bundle, { layouts }: Adapter, folder: string): Bundle {
  const losses = bundle.losses.filter(({ untilInstalled }) => !untilInstalled);
  const lossy = new Set(losses.map(partKey));
  const mended = new Map(bundle.losses.flatMap((loss) => (loss.untilInstalled ? [[partKey(loss), loss.reason]] : [])));
  const ledger = bundle.ledger.map((entry): LedgerEntry => {
    const reason = mended.get(partKey(entry));
    if (!reason) return entry;
    const outcome = lossy.has(partKey(entry)) ? entry.outcome : 'translated';
    return { ...entry, outcome, reason: entry.reason?.replace(`${reason} `, '').replace(` ${reason}`, '') };
  });
  const added = layouts.find(({ id }) => id === bundle.layout)?.atFolder?.(bundle.files, folder) ?? [];
  return { ...bundle, ledger, losses, files: new Map([...bundle.files, ...added]) };
}
