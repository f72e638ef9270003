import type { Draft } from '../../model/contract/draft.js';
import { neutralParts } from '../../read/parts/read.js';
import { PartAccount } from './account.js';
import { placeOwnParts } from './own.js';
import { fitOwnFields } from './own-fields.js';
import { translateParts } from './translate.js';

/** Gives a client the fields and parts that are written for it, and translates the others. */
export function emitParts(draft: Draft): void {
  const { plugin, layout, context } = draft;
  fitOwnFields(draft);
  if (plugin.parts.length === 0) return;
  const read = neutralParts(plugin, context.adapters);
  const account = new PartAccount(draft, read);

  if (layout.whole) account.storeAll();
  else translateParts(draft, account, placeOwnParts(draft, account));
  account.close();
}
