import type { Draft } from '../model/contract/draft.js';
import { dropped } from '../model/ledger.js';
import { neutralParts } from '../read/parts/read.js';
import { emitFields } from './fields.js';
import { emitFiles, layOverlay } from './files.js';
import { lost, OMITTED, PartAccount } from './parts/account.js';
import { emitServers } from './servers/servers.js';

/** Drafts a bundle for a client that takes nothing but servers. Its layout gets the files with the overlay laid on. */
export function emitServersOnly(draft: Draft): Draft {
  const { plugin, context, label, layout } = draft;
  const reason = `${label} takes nothing but servers from a bundle.`;
  emitFiles(draft);
  for (const { name, file } of plugin.skills) draft.record('skill', name, [dropped(reason, { file })]);
  emitServers(draft);

  const account = new PartAccount(draft, neutralParts(plugin, context.adapters));
  const unread = plugin.parts.filter((source) => account.partsIn(source).length === 0);
  for (const part of [...account.parts, ...unread])
    account.settle(part, account.isOmitted(part) ? OMITTED : lost(reason));
  account.close();

  emitFields(draft);
  layOverlay(draft);
  layout.write(draft);
  return draft;
}
