import { quote, sentenceList } from '../../base/text/words.js';
import type { Draft } from '../../model/contract/draft.js';
import { type Change, degraded, translated } from '../../model/ledger.js';
import type { NeutralPart } from '../../model/vocabulary.js';
import { neutralParts } from '../../read/parts/read.js';
import { deliveryOf } from '../installed.js';
import { partWithClientNames, recordOwnNames } from '../references/parts.js';
import { type Fate, isLost, PartAccount } from './account.js';
import { Bridge } from './bridge.js';
import { ownKeysOf } from './loose-agents.js';
import { fitOwnFields } from './own-fields.js';
import { PartOutput } from './part-output.js';
import { type OwnParts, placeOwnParts } from './place-own-parts.js';
import { selectParts } from './select.js';
import { bringSupportFiles, supportFileGaps } from './support-files.js';
import { writeAgent } from './write-agent.js';
import { writeCommand } from './write-command.js';
import { writeHook } from './write-hook.js';
import { writeRule } from './write-rule.js';

/** Gives a client the fields and parts that are written for it, and translates the others. */
export function emitParts(draft: Draft): void {
  const { plugin, layout, context } = draft;
  fitOwnFields(draft);
  if (plugin.parts.length === 0) return;
  const account = new PartAccount(draft, neutralParts(plugin, context.adapters));

  if (layout.whole) account.storeAll();
  else translateParts(draft, account, placeOwnParts(draft, account));
  account.close();
  recordOwnNames(draft);
}

/** Writes the parts of other dialects in the client's own. */
function translateParts(draft: Draft, account: PartAccount, own: OwnParts): void {
  const chosen = selectParts(draft, account, own);
  if (chosen.length === 0) return;
  const output = new PartOutput(draft, own);
  const bridge = new Bridge(output);

  const write = (part: NeutralPart): Fate => {
    if (part.kind === 'command') return writeCommand(output, part);
    if (part.kind === 'agent') return writeAgent(output, part);
    return part.kind === 'hook' ? writeHook(output, bridge, part) : writeRule(output, bridge, part);
  };
  const fates = chosen.map((part) => {
    const named = partWithClientNames(draft, part);
    const fate = write(named.part);
    return [part, isLost(fate) ? fate : { ...fate, changes: [...fate.changes, ...named.changes] }] as const;
  });
  bridge.write();
  output.close();

  const carried = new Map(fates.filter(([, fate]) => !isLost(fate)));
  bringSupportFiles(draft, [...carried.keys()]);
  for (const [part, { changes, as }] of carried) {
    changes.unshift(...deliveryOf(draft, as?.kind ?? part.kind));
    const refusal = own.unloaded.get(part);
    if (refusal) changes.unshift(translated(`${refusal.reason} A version that loads is added.`));
    changes.push(...unreadFieldChanges(draft, part), ...supportFileGaps(draft, part));
    if (changes.length === 0) changes.push(translated(`Written in ${draft.label}'s own format.`));
    draft.patched = true;
  }
  for (const [part, fate] of fates) account.settle(part, fate);
}

function unreadFieldChanges(draft: Draft, part: NeutralPart): Change[] {
  const { label } = draft;
  const carried = ownKeysOf(draft, part);
  const activeFields = part.activeFields.filter((field) => !carried.includes(field));
  const inertFields = part.otherFields.filter((field) => ![...carried, ...activeFields].includes(field));
  const list = (fields: readonly string[]) => sentenceList(fields.map(quote));
  return [
    ...(activeFields.length > 0 ? [degraded(`Its ${list(activeFields)} cannot be carried to ${label}.`)] : []),
    ...(inertFields.length > 0 ? [translated(`It goes without its ${list(inertFields)}.`)] : []),
  ];
}
