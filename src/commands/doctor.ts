import { uniqueBy } from '../base/lists.js';
import { filterEntries } from '../base/text/json.js';
import { memoryTree } from '../base/tree/tree.js';
import { explainRefusals } from '../confine/advice.js';
import { readRefusals } from '../confine/refusals.js';
import { type Report, report } from '../emit/report.js';
import { type Client, clientsFor, clientVersion, findClient, missingProgram } from '../install/client.js';
import { findCollisions } from '../install/collisions.js';
import { chooseGrant } from '../install/confinement.js';
import { confirmPlacement } from '../install/confirm.js';
import { hasDeparted, planDeparture } from '../install/departed.js';
import { deploy } from '../install/deploy.js';
import { findDrift, isReproduced, withoutGenerated } from '../install/drift.js';
import { findUnmetNeeds } from '../install/needs.js';
import { planPlugin, type Wish } from '../install/plan.js';
import { type Copy, copyIn, fullOrigin, grantsOf, type Placement, type Receipt } from '../install/receipt.js';
import type { StoreOptions } from '../install/recover.js';
import { checkRememberedPolicy } from '../install/remembered-policy.js';
import { keptVersion, type Session, startSession } from '../install/session.js';
import { bundleAt, siteFor } from '../install/site.js';
import { explainFailure } from '../install/transaction.js';
import type { Adapter } from '../model/contract/adapter.js';
import { type Diagnostic, diagnostic, fails } from '../model/diagnostics/diagnostic.js';
import { explainError } from '../model/diagnostics/error.js';
import { Findings } from '../model/diagnostics/findings.js';
import { checkPrograms } from '../read/programs/check-programs.js';
import { capabilityPlan } from '../review/plan.js';
import { findLock } from '../team/find-lock.js';
import { describeReceipt, type ListedPlugin, type ListedTarget } from './list.js';
import { sync } from './sync.js';

export interface DoctorOptions extends StoreOptions {
  /** Puts back what has drifted, from plugport's own copies. */
  fix?: boolean;
  /** Where to look for a lock file. Defaults to the working folder. */
  project?: string;
}

export interface FoundClient {
  id: string;
  label: string;
  /** Its program, or else its folder. Missing when it is not on this machine. */
  found?: string;
  version?: string;
  /** The version that plugport is tested against. */
  testedWith?: string;
}

export interface ExaminedTarget extends ListedTarget {
  drift: string[];
  /** The drift was found and repaired in this run. */
  repaired?: boolean;
}

export interface DoctorReport extends Report<ListedPlugin<ExaminedTarget>> {
  /** plugport's own folder. */
  home: string;
  clients: FoundClient[];
}

/** Finds the clients, and compares each one's files and listing with the receipts. */
export async function doctor(adapters: readonly Adapter[], options: DoctorOptions): Promise<DoctorReport> {
  const session = await startSession(adapters, options);
  const { store, diagnostics } = session;
  const clients: FoundClient[] = [];
  for (const client of (await clientsFor(adapters, ['all'])).filter(({ installer }) => installer)) {
    const { id, label, evidence } = client.adapter;
    const found = findClient(client, store.machine);
    const version = found && (await clientVersion(client, store.machine));
    clients.push({ id, label, found, version, testedWith: 'ran' in evidence ? evidence.ran : undefined });
  }
  const plugins: ListedPlugin<ExaminedTarget>[] = [];
  for (const receipt of store.receipts((fault) => diagnostics.push(fault))) {
    if (hasDeparted(receipt)) {
      diagnostics.push(...(await departureOf(session, receipt, options)));
      continue;
    }
    const listed = await describeReceipt(session, receipt);
    if (!listed) continue;
    const plugin: ListedPlugin<ExaminedTarget> = { ...listed, targets: {} };
    for (const client of await clientsFor(adapters, Object.keys(listed.targets))) {
      const { id: target, label } = client.adapter;
      options.onProgress?.(`${receipt.name}: checking ${label}`);
      const drift = await examine(session, receipt, client, plugin.diagnostics);
      const repair = drift.length > 0 && options.fix ? await repairIn(session, receipt, client, options) : undefined;
      const repaired = repair && !fails(repair);
      plugin.targets[target] = { ...(listed.targets[target] as ListedTarget), drift, repaired };
      if (repair) plugin.diagnostics.push(...repair);
      else if (drift.length > 0)
        plugin.diagnostics.push(
          diagnostic('drift', `${receipt.name} has drifted in ${label}: ${drift.join('; ')}.`, { target }),
        );
    }
    const all = [...plugin.diagnostics, ...policyFaults(session, receipt), ...confinementFaults(session, receipt)];
    plugins.push({ ...plugin, diagnostics: uniqueBy(all, (found) => JSON.stringify(found)) });
  }
  diagnostics.push(...(await lockFaults(adapters, options)));
  return { ...report('doctor', plugins, diagnostics), home: store.folder, clients };
}

async function departureOf(session: Session, receipt: Receipt, options: DoctorOptions): Promise<Diagnostic[]> {
  const gone = `The project ${receipt.project} is gone`;
  if (!options.fix) return [diagnostic('project-gone', `${gone}, and ${receipt.name} is still installed for it.`)];
  const plan = async () => [await planDeparture(session.store, receipt, session.project)];
  const { plugins } = await deploy('doctor', session, plan, { ...options, yes: true });
  const hint = 'If it has moved, run `plugport sync` or `plugport install` there.';
  const removed = diagnostic('project-gone', `${gone}, so ${receipt.name} was uninstalled for it.`, {
    severity: 'info',
    hint,
  });
  return [removed, ...plugins.flatMap(({ diagnostics }) => diagnostics)];
}

/** How this machine differs from the lock file of the project that `doctor` is run in. */
async function lockFaults(adapters: readonly Adapter[], { env, project = '.' }: DoctorOptions): Promise<Diagnostic[]> {
  if (!findLock(project)) return [];
  return sync(adapters, { env, project, check: true }).then(
    ({ diagnostics }) => diagnostics,
    (error) => [explainError(error)],
  );
}

/** Gives the drift, and adds to `faults` what placing the plugin again would not mend. */
async function examine(
  { adapters, store }: Session,
  receipt: Receipt,
  client: Client,
  faults: Diagnostic[],
): Promise<string[]> {
  const { adapter, installer } = client;
  const installation = store.installation(receipt.name, receipt.project);
  const placement = receipt.placements[adapter.id] as Placement;
  const site = siteFor(installation, receipt.project, client, placement);
  try {
    const { plugin } = installation.loadIntact(placement.digest, copyIn(receipt, placement.digest));
    if (installer && !installer.folders && !site.hasProgram) throw missingProgram(client);
    const bundle = bundleAt(site, plugin, client, installation, placement);
    const certain = isReproduced(placement, bundle) ? bundle : withoutGenerated(bundle, plugin);
    const drift = findDrift(client, site, placement, plugin, certain);
    if (receipt.pending[adapter.id]) drift.push('a failed change is not undone yet');
    if (drift.length > 0) return drift;
    const capabilities = capabilityPlan(plugin, adapters);
    if (installer)
      faults.push(
        ...findUnmetNeeds(site, { plugin, capabilities, ...client, bundle, store, confinement: placement.confinement }),
      );
    const findings = new Findings(memoryTree(plugin.files));
    await checkPrograms({ plugin, adapters, findings, targets: [adapter.id] });
    faults.push(...findings.list());
    if (certain !== bundle && findDrift(client, site, placement, plugin, bundle).length > 0) {
      const message = `The generated files of ${receipt.name} in ${adapter.label} are not those that this plugport writes.`;
      faults.push(diagnostic('bundle-outdated', message, { target: adapter.id }));
      return [];
    }
    const sightings = installer?.survey(site) ?? [];
    const isEnabled = sightings.some(({ ours, enabled }) => ours && enabled);
    const { diagnostics } = await confirmPlacement(client, site, bundle, isEnabled);
    faults.push(
      ...findCollisions(client, site, bundle, sightings),
      ...diagnostics.map((found) => ({ ...found, target: adapter.id })),
    );
  } catch (error) {
    const fault = explainFailure(error, adapter.id);
    if (fault.code === 'client-refused') return [fault.message.replace(/\.$/, '')];
    faults.push(fault);
  }
  return [];
}

/** Judges each version that a client has. */
function policyFaults({ adapters, store }: Session, receipt: Receipt): Diagnostic[] {
  if (receipt.policy === undefined) return [];
  const installation = store.installation(receipt.name, receipt.project);
  return receipt.copies.flatMap((copy) => {
    const targets = Object.keys(filterEntries(receipt.placements, (_, { digest }) => digest === copy.digest));
    const loaded = targets.length > 0 && installation.load(copy);
    // After a rollback, the approval of the other copy may name this one as its way back.
    const undone = receipt.copies.find((other) => other !== copy);
    const enforcing = { adapters, origin: fullOrigin(copy), isKept: true, targets, undone };
    return loaded ? checkRememberedPolicy(receipt, loaded, enforcing, 'policy-violation') : [];
  });
}

/** What the wrapper has refused, and a policy that was edited without being applied. */
function confinementFaults({ store }: Session, receipt: Receipt): Diagnostic[] {
  const { name, project } = receipt;
  const refusals = readRefusals(store.installation(name, project).refusalLog);
  return [
    ...grantsOf(receipt).flatMap((grant) => explainRefusals(name, refusals, grant)),
    ...chooseGrant(store, receipt).diagnostics,
  ];
}

/** Gives what went wrong, and what was lost. */
async function repairIn(
  session: Session,
  receipt: Receipt,
  client: Client,
  options: StoreOptions,
): Promise<Diagnostic[]> {
  const copy = copyIn(receipt, receipt.placements[client.adapter.id]?.digest ?? '') as Copy;
  const wish: Wish = { ...keptVersion(session, receipt, copy), force: true, targets: () => [client.adapter.id] };
  // The client gets the version that it had, which need not be the current one.
  const plan = async () => [{ ...(await planPlugin(session.store, wish)), copy: undefined }];
  const { plugins } = await deploy('doctor', session, plan, { ...options, yes: true });
  return plugins.flatMap(({ diagnostics }) =>
    diagnostics.filter(
      ({ severity, code }) =>
        severity === 'error' || ['local-changes-replaced', 'copy-shared', 'hooks-disabled'].includes(code),
    ),
  );
}
