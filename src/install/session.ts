import { thisMachine } from '../base/machine.js';
import { realPathOf } from '../emit/output/output-folder.js';
import type { Adapter } from '../model/contract/adapter.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { loadPolicy } from '../review/policy/load.js';
import type { Policy } from '../review/policy/model.js';
import { noteCollisionsAmong } from './collisions.js';
import { type ConsentOptions, deploy } from './deploy.js';
import { planPlugin, type Wish } from './plan.js';
import type { Copy, Receipt } from './receipt.js';
import { recover, type StoreOptions } from './recover.js';
import type { InstallReport } from './report.js';
import { type Scope, Store } from './store.js';

/** What each command on installed plugins starts from. */
export interface Session {
  adapters: readonly Adapter[];
  store: Store;
  project: string;
  /** What a version has to pass to be placed. */
  policy?: Policy;
  /** What the command has found so far. */
  diagnostics: Diagnostic[];
}

export interface ScopeOptions {
  scope?: Scope;
  /** The folder of project scope; for an installed plugin, also one below it. Defaults to the working folder. */
  project?: string;
}

export async function startSession(
  adapters: readonly Adapter[],
  options: StoreOptions & ScopeOptions & { dryRun?: boolean },
): Promise<Session> {
  const store = new Store(thisMachine(options.env), adapters);
  const diagnostics = options.dryRun ? [] : await recover(store, options);
  return { adapters, store, project: realPathOf(options.project ?? '.'), diagnostics };
}

export interface ChangeOptions extends StoreOptions, ScopeOptions, Pick<ConsentOptions, 'dryRun'> {
  /** A policy file. Defaults to `PLUGPORT_POLICY`. */
  policy?: string;
}

/** The user's policy, or else that of a lock file. */
export function policyFor(adapters: readonly Adapter[], options: ChangeOptions, ofLock?: string): Policy | undefined {
  const { env = process.env } = options;
  const users = loadPolicy(adapters, options.policy ?? env.PLUGPORT_POLICY ?? '');
  const projects = users ? undefined : loadPolicy(adapters, ofLock ?? '');
  return projects ? { ...projects, isFromLock: true } : users;
}

/** A session for a command that places a version, and so stands under the policy. */
export async function startChange(
  adapters: readonly Adapter[],
  options: ChangeOptions,
  policyOfLock?: string,
): Promise<Session> {
  const policy = policyFor(adapters, options, policyOfLock);
  return { ...(await startSession(adapters, options)), policy };
}

/** The receipt for a name. Unless a scope was asked for, a copy in the other scope gets a warning. */
export function chosenReceipt({ store, project, diagnostics }: Session, name: string, scope?: Scope): Receipt {
  const receipt = store.find(name, scope, project);
  // With no scope the user's copy comes first, so only a project's can be passed over.
  const passedOver = scope === undefined && receipt.project === undefined ? store.siblingsOf(name, undefined) : [];
  for (const other of passedOver) {
    const message = `${name} is also installed for the project ${other.project}, and stays as it is there.`;
    const hint = 'For that copy, run this there with --scope project.';
    diagnostics.push(diagnostic('other-scope-skipped', message, { hint }));
  }
  return receipt;
}

/** A version that plugport has kept, for the clients that have the plugin. */
export function keptVersion({ store }: Session, { name, project }: Receipt, copy: Copy): Wish {
  const loaded = store.installation(name, project).loadIntact(copy.digest, copy);
  const { origin, folder, reopen } = copy;
  return { loaded, source: { origin, folder, reopen }, project, isKnown: true };
}

/** The version that is installed under a name, for the user or else for this project. */
export function installedVersion(session: Session, name: string): Wish {
  const receipt = session.store.find(name, undefined, session.project);
  const [current] = receipt.copies;
  if (!current) throw new PlugportError('not-installed', `No client has taken ${name} yet.`);
  return keptVersion(session, receipt, current);
}

export function deployWishes(
  command: string,
  session: Session,
  wishes: readonly Wish[],
  options: ConsentOptions,
): Promise<InstallReport> {
  async function plan() {
    const plans = await Promise.all(wishes.map((wish) => planPlugin(session.store, wish, session.policy)));
    noteCollisionsAmong(plans.flatMap(({ targets }) => targets));
    return plans;
  }
  return deploy(command, session, plan, options);
}
