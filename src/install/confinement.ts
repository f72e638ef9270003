// Decides whether, and how, an installed plugin is confined.

import { isSameJson } from '../base/text/json.js';
import { closest, quote } from '../base/text/words.js';
import { assertNoEscapes, coverageOf } from '../confine/account.js';
import { findEngine, missingFromEngine } from '../confine/engine.js';
import { entryKey, grantOnMachine, INPUTS_ONLY } from '../confine/grant.js';
import type { Confinement, Engine, RunGrant } from '../model/confinement.js';
import type { Site } from '../model/contract/installer.js';
import { type Diagnostic, diagnostic } from '../model/diagnostics/diagnostic.js';
import { PlugportError } from '../model/diagnostics/error.js';
import type { Plugin } from '../model/plugin.js';
import type { LauncherChoice } from '../model/settings.js';
import type { Policy } from '../review/policy/model.js';
import type { Client } from './client.js';
import type { Receipt } from './receipt.js';
import { bundleAt } from './site.js';
import type { Installation, Store } from './store.js';

export interface GrantChoice {
  grantFor(held: RunGrant | undefined): RunGrant | undefined;
  /** The clients whose grant changes. They are not left behind when others are named. */
  regranted: string[];
  diagnostics: Diagnostic[];
}

/** The policy's entry comes first. Without one, a plugin keeps the grant that it has until `confine` is false. */
export function chooseGrant(
  store: Store,
  { name, placements }: Receipt,
  policy?: Policy,
  confine?: boolean,
): GrantChoice {
  const byPolicy = policy && grantOnMachine(policy, name, store.machine, store.folder);
  if (byPolicy && confine === false)
    throw new PlugportError('usage', `The policy ${policy.path} confines ${name}, and no flag overrides a policy.`, {
      hint: 'Take its entry out of the policy first.',
    });
  const elsewhere = Object.values(placements).find(({ confinement }) => confinement)?.confinement?.grant;
  const grantFor = (held: RunGrant | undefined) =>
    byPolicy ?? (confine === false ? undefined : (held ?? elsewhere ?? (confine ? INPUTS_ONLY : undefined)));
  const isChosen = byPolicy !== undefined || confine !== undefined;
  const regranted = Object.entries(placements).flatMap(([target, { confinement }]) =>
    isChosen && !isSameJson(confinement?.grant, grantFor(confinement?.grant)) ? [target] : [],
  );
  return { grantFor, regranted, diagnostics: policy && !byPolicy ? unnamed(policy, name, grantFor(undefined)) : [] };
}

/** A misspelt name must not leave a plugin unconfined in silence. */
function unnamed(policy: Policy, name: string, grant: RunGrant | undefined): Diagnostic[] {
  if (!policy.confine || entryKey(policy, name)) return [];
  const near = closest(name, Object.keys(policy.confine));
  const message = `The "confine" section of ${policy.path} has no entry for ${name}, so ${grant ? 'its grant does not come from there' : 'it is not confined'}.`;
  const hint = near ? `Is ${quote(near)} meant for it?` : "Add an entry with its name, or one named '*'.";
  return [diagnostic('grant-not-enforced', message, { hint })];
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
