import { REFUSALS } from '../../base/tree/tree.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { cosmeticLoss, dropped, type LedgerEntry, ledgerEntry } from '../../model/ledger.js';
import { LEFT_OUT } from '../../model/plugin.js';
import { REFUSAL_CODES, type Reading } from '../document.js';
import type { Selection } from './shipping.js';
import { partFoldersOf } from './shipping-tree.js';

/** Where the clients' own formats keep their parts. */
const PART_FOLDERS = ['commands', 'agents', 'hooks', 'rules'];

/** Accounts for each path of the source that does not ship. */
export function reportUnshipped(
  reading: Reading,
  adapters: readonly Adapter[],
  { refused, leftOut, linkedIn }: Selection,
  losses: LedgerEntry[],
): void {
  const { findings, tree } = reading;
  const holdsParts = [...partFoldersOf(adapters), ...PART_FOLDERS];
  for (const [file, refusal] of refused) {
    if (findings.mentions(file)) continue;
    const mayBeUnneeded = refusal === 'unfetched' && !holdsParts.includes(file.split('/', 1)[0] as string);
    const code = mayBeUnneeded ? 'submodules-skipped' : (REFUSAL_CODES[refusal] ?? 'file-unshippable');
    findings.report(code, { file }, `${file} ${REFUSALS[refusal]}, so it cannot ship.`);
    losses.push(ledgerEntry('file', file, [dropped(`It ${REFUSALS[refusal]}.`)]));
  }
  for (const [file, target] of linkedIn) {
    const message = `${file} ships as a copy of ${target}, which "files" does not name.`;
    findings.report('link-target-ships', { file }, message);
  }
  for (const [file, reason] of leftOut) {
    // These depend on the state of the checkout, and a ledger must not.
    if (reason === 'output' || reason === 'version-control' || reason === 'litter') continue;
    losses.push(cosmeticLoss('file', file, `It does not ship: ${LEFT_OUT[reason]}.`));
    if (reason === 'among-output')
      findings.report('file-among-output', { file }, `${file} does not ship: ${LEFT_OUT[reason]}.`);
    const entry = tree.entry(file);
    if (reason !== 'linked' || !('realPath' in entry) || findings.mentions(file)) continue;
    const cause = LEFT_OUT[tree.entry(entry.realPath).leftOut ?? reason];
    const message = `${file} is a link to ${entry.realPath}, which does not ship: ${cause}.`;
    const hint =
      'Make its target ship, put a copy in its place, or list the link under "exclude" in the plugport settings.';
    findings.report('file-withheld', { file }, message, { hint });
  }
}
