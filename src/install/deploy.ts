import { isSameJson, unlessEmpty } from '../base/text/json.js';
import { sentenceList } from '../base/text/words.js';
import { report } from '../emit/report.js';
import { diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { rescue } from './local-changes.js';
import { changesAnything, changesClients, emptyReceipt, type PluginPlan } from './plan.js';
import type { Receipt } from './receipt.js';
import { exclusively, type StoreOptions } from './recover.js';
import { describePlan, type InstallReport } from './report.js';
import { replaceFolder } from './safe-write.js';
import type { Session } from './session.js';
import { type ChangeResult, Transaction } from './transaction.js';

export interface Question {
  /** What would be done. */
  plan: InstallReport;
  /** The plugins whose new version can do more, when that is part of the question. */
  widening: string[];
}

export interface ConsentOptions extends StoreOptions {
  /** Report the plan, and change nothing. */
  dryRun?: boolean;
  /** Agrees to everything but a new version that can do more. */
  yes?: boolean;
  allowWidening?: boolean;
  /** Gets the plan before anything is asked or changed. */
  onPlan?(plan: InstallReport): void;
  /** Called once, when `yes` and `allowWidening` leave something open. Without it, the answer is no. */
  ask?(question: Question): Promise<boolean>;
}

/** Plans, gets consent, and carries out what has it. Until then nothing is written and no client is run. */
export async function deploy(
  command: string,
  { store, diagnostics }: Session,
  makePlans: () => Promise<PluginPlan[]>,
  options: ConsentOptions,
): Promise<InstallReport> {
  let plans = await makePlans();
  const results = new Map<PluginPlan, Map<string, ChangeResult>>();
  const described = () => plans.map((plan) => describePlan(plan, results.get(plan)));
  const reportOf = () => report(command, described(), diagnostics);
  if (options.dryRun) return reportOf();
  let agreed = await seekConsent(plans, reportOf(), options);
  if (agreed.length === 0) return reportOf();

  return exclusively(store, options, async (recovered) => {
    diagnostics.push(...recovered);
    const isOutdated = ({ installation, receipt }: PluginPlan) =>
      !isSameJson(installation.read() ?? emptyReceipt(receipt.name, receipt.project), receipt);
    if (agreed.some(isOutdated)) {
      plans = await makePlans();
      agreed = await seekConsent(plans, reportOf(), options);
    }
    for (const plan of agreed) results.set(plan, await carryOut(plan, options));
    return reportOf();
  });
}

/** Gives the plans that may go ahead, and notes on each of the others why not. */
async function seekConsent(
  plans: readonly PluginPlan[],
  plan: InstallReport,
  options: ConsentOptions,
): Promise<PluginPlan[]> {
  const { yes, allowWidening, ask, onPlan } = options;
  const wanted = plans.filter(changesClients);
  const widening = allowWidening ? [] : wanted.filter(({ widens }) => widens);
  if (wanted.length > 0) onPlan?.(plan);
  const isOpen = widening.length > 0 || (wanted.length > 0 && !yes);
  const answer = !isOpen || (await ask?.({ plan, widening: widening.map(({ receipt }) => receipt.name) }));
  const refused = answer ? [] : yes ? widening : wanted;
  for (const each of refused) {
    const { name } = each.receipt;
    const silence = ask ? 'You declined' : 'There is no terminal to ask in, and no --yes';
    each.diagnostics.push(
      widening.includes(each)
        ? diagnostic(
            'widening-refused',
            `The new version of ${name} can do more than the installed one, so it was not installed.`,
          )
        : diagnostic('consent-missing', `${silence}, so nothing was changed for ${name}.`),
    );
  }
  return answer || yes ? plans.filter((each) => changesAnything(each) && !refused.includes(each)) : [];
}

async function carryOut(plan: PluginPlan, { onProgress }: StoreOptions) {
  const { installation, loaded, copy } = plan;
  const changing = plan.targets.flatMap(({ client, change }) => (change ? [{ ...client.adapter, change }] : []));
  if (changing.length > 0)
    onProgress?.(`${plan.receipt.name}: changing ${sentenceList(changing.map(({ label }) => label))}`);
  if (copy && loaded?.plugin && !installation.load(copy)) {
    replaceFolder(installation.copyFolder(copy.digest), loaded.plugin.files);
    // What is placed comes from this copy, so it has to be what the plan described.
    if (!installation.load(copy)) {
      throw new PlugportError('copy-damaged', `${loaded.path} changed after its plan was made.`, {
        hint: 'Run the command again.',
      });
    }
  }
  for (const { rescues } of plan.targets) rescues.forEach(rescue);
  const pending = { ...plan.receipt.pending };
  const placements = { ...(plan.placements ?? plan.receipt.placements) };
  for (const { id, change } of changing) {
    // What a change that could not be undone has made is this one's to clear away.
    const stuck = pending[id]?.to;
    if (stuck) placements[id] ??= stuck;
    pending[id] = change;
  }
  const policy = plan.policy ?? plan.receipt.policy;
  const locks = unlessEmpty(plan.locks ?? plan.receipt.locks);
  const receipt: Receipt = structuredClone({ ...plan.receipt, policy, locks, incoming: copy, placements, pending });
  installation.write(receipt);
  return new Transaction(installation, receipt).finish();
}
