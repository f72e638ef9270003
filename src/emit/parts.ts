import { PartAccount } from '../parts/account.js';
import { placeOwnParts } from '../parts/own.js';
import { fitOwnFields } from '../parts/own-fields.js';
import { neutralParts } from '../parts/read.js';
import { translateParts } from '../parts/translate.js';
import type { Draft } from './draft.js';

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
