// Decides whether, and how, an installed plugin is confined.

import { resolve } from 'node:path';
import { isWithinAny } from '../base/process/bubblewrap.js';
import { isSameJson } from '../base/text/json.js';
import { closest, quote, shellWord } from '../base/text/words.js';
import { assertNoEscapes, coverageOf } from '../confine/account.js';
import { findEngine, missingFromEngine } from '../confine/engine.js';
import { entryKey, grantOnMachine, INPUTS_ONLY } from '../confine/grant.js';
import type { Confinement, Engine, RunGrant } from '../model/confinement.js';
import type { Site } from '../model/contract/installer.js';
import { asWarning, type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { explainError, PlugportError } from '../model/diagnostics/error.js';
import type { Plugin } from '../model/plugin.js';
import type { LauncherChoice } from '../model/settings.js';
import { loadPolicy } from '../review/policy/load.js';
import type { Policy } from '../review/policy/model.js';
import type { Client } from './client.js';
import { grantsOf, type Receipt } from './receipt.js';
import { bundleAt } from './site.js';
import type { Installation, Store } from './store.js';

export interface GrantChoice {
  grantFor(held: RunGrant | undefined): RunGrant | undefined;
  /** The clients whose grant changes. They are not left behind when others are named. */
  regranted: string[];
  diagnostics: Diagnostic[];
}

/** The policy's entry comes first, then `confine`. With neither, a plugin keeps the grant that it has. */
export function chooseGrant(store: Store, receipt: Receipt, policy?: Policy, confine?: boolean): GrantChoice {
  const { name, placements } = receipt;
  const byPolicy = policy && grantOnMachine(policy, name, store.machine, store.folder);
  if (byPolicy && confine === false)
    throw new PlugportError('usage', `The policy ${policy.path} confines ${name}, and no flag overrides a policy.`, {
      hint: 'Take its entry out of the policy first.',
    });
  const [elsewhere] = grantsOf(receipt);
  const grantFor = (held: RunGrant | undefined) =>
    byPolicy ?? (confine === undefined ? (held ?? elsewhere) : confine ? INPUTS_ONLY : undefined);
  const isChosen = byPolicy !== undefined || confine !== undefined;
  const regranted = Object.entries(placements).flatMap(([target, { confinement }]) =>
    isChosen && !isSameJson(confinement?.grant, grantFor(confinement?.grant)) ? [target] : [],
  );

  const grant = grantFor(undefined);
  const diagnostics = policy ? mismatches(policy, name, grant) : againstRememberedPolicy(store, receipt, grant);
  if (confine === false && elsewhere) {
    const message = `${name} will no longer be confined in any client, and will run with all your rights.`;
    diagnostics.push(
      diagnostic('grant-not-enforced', message, { hint: 'To keep it confined, leave --unconfined out.' }),
    );
  }
  return { grantFor, regranted, diagnostics };
}

/** A misspelt or deleted entry must not leave a plugin with more than its user thinks. */
function mismatches(policy: Policy, name: string, grant: RunGrant | undefined): Diagnostic[] {
  const warning = (message: string, hint: string) => [diagnostic('grant-not-enforced', message, { hint })];
  if (entryKey(policy, name)) {
    const isWritable = isWithinAny(grant?.write ?? [], resolve(policy.path));
    return isWritable
      ? warning(
          `${name} may write to ${policy.path}, which holds its grant.`,
          'Move the policy, or read it before you apply it again.',
        )
      : [];
  }
  // Only a policy's grant lists its variables.
  if (grant?.secrets)
    return warning(
      `${policy.path} has no entry for ${name} under "confine", so it keeps the grant that it had.`,
      `To take that back, run \`plugport update ${name}\` with --confine or --unconfined.`,
    );
  if (!policy.confine || grant) return [];
  const near = closest(name, Object.keys(policy.confine));
  return warning(
    `${policy.path} has no entry for ${name} under "confine", so it is not confined.`,
    near ? `Is ${quote(near)} meant for it?` : "Add an entry with its name, or one named '*'.",
  );
}

/** Whether the policy that a plugin was installed under, as it reads today, still gives the grant that it is to have. */
function againstRememberedPolicy(
  store: Store,
  { name, policy: path = '' }: Receipt,
  grant: RunGrant | undefined,
): Diagnostic[] {
  try {
    const policy = loadPolicy(store.adapters, path);
    const stated = policy && grantOnMachine(policy, name, store.machine, store.folder);
    if (!stated || isSameJson(stated, grant)) return policy && grant ? mismatches(policy, name, grant) : [];
    const hint = `To apply it, run \`plugport update ${name} --policy ${shellWord(path)}\`.`;
    return [diagnostic('grant-not-enforced', `${path} gives ${name} a grant that is not the one in force.`, { hint })];
  } catch (error) {
    // For a plugin that is not confined, the check of the rest of the policy says all there is to say.
    return grant ? [asWarning(explainError(error))] : [];
  }
}

/** One project's install would set, or lift, the grant of the others. */
export function assertGrantIsNotShared({ adapter, installer }: Client, site: Site, grant: RunGrant | undefined): void {
  const other = installer?.sharesCopy && site.otherProjects().find(({ isConfined }) => grant || isConfined);
  if (!other) return;
  const message = `${adapter.label} keeps one copy of ${site.name} for this project and ${other.project}, so it cannot be confined in either.`;
  throw new PlugportError('confinement-refused', message, {
    hint: 'Install it in user scope, or leave this client out with --target.',
  });
}

/** Throws where the grant could not be enforced. */
export function planConfinement(
  { installation, plugin }: { installation: Installation; plugin: Plugin },
  client: Client,
  site: Site,
  grant: RunGrant,
  launcher: LauncherChoice | undefined,
  held: Engine | undefined,
): Confinement {
  const bundle = bundleAt(site, plugin, client, installation, {
    launcher,
    confinement: { grant, covers: [], outside: [] },
  });
  assertNoEscapes(bundle, site.folder, plugin, installation.store.adapters);
  const coverage = coverageOf(bundle, plugin);
  if (coverage.covers.length === 0) return { grant, ...coverage };
  if (!client.installer) {
    const message = `${client.adapter.label} takes its bundle by hand, away from the wrapper, so nothing can be confined there.`;
    throw new PlugportError('confinement-refused', message, { hint: 'Leave this target out.' });
  }
  return { grant, engine: held && !missingFromEngine(held) ? held : findEngine(site.machine), ...coverage };
}

/** For a report: the paths of the engine are of no interest there. */
export interface ConfinementReport extends Omit<Confinement, 'engine'> {
  engine?: Engine['kind'];
}

export const describeConfinement = (confinement: Confinement | undefined): ConfinementReport | undefined =>
  confinement && { ...confinement, engine: confinement.engine?.kind };
