import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { missingFrom, uniqueBy } from '../../base/lists.js';
import { quote, sentenceList } from '../../base/text/words.js';
import { pathWithin } from '../../base/tree/disk.js';
import { realPathOf } from '../../emit/output/output-folder.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { diagnostic, type Place } from '../../model/diagnostics/diagnostic.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import type { LoadedPlugin } from '../../read/load.js';
import { originText, type SourceOrigin } from '../../source/open.js';
import {
  type Capability,
  capabilitiesOf,
  commandLinesOf,
  fetchedPackagesOf,
  type Grant,
  runnersOf,
} from '../capabilities.js';
import { ClientSyntax } from '../plan/client-syntax.js';
import type { CapabilityPlan } from '../plan/model.js';
import { capabilityPlan } from '../plan.js';
import { originOf } from '../sources.js';
import { fits } from '../wildcards.js';
import { checkApprovals, type Undone } from './approvals.js';
import { leastRule } from './emit.js';
import { deniedWord, hostFits } from './hosts.js';
import { denies, grants } from './matching.js';
import type { Policy, PolicyVerdict, Violation } from './model.js';
import { sourceFits } from './sources.js';
import { violation } from './violation.js';

export interface Enforcing {
  adapters: readonly Adapter[];
  /** Where the plugin came from. Without it, a policy that limits sources is broken. */
  origin?: SourceOrigin;
  /** It is plugport's own copy, so `origin` already leads all the way to the plugin. */
  isKept?: boolean;
  /** The targets that it is about to be installed in, or packed for. */
  targets?: readonly string[];
  /** For a rollback: the installed version, whose approval may name this one as its way back. */
  undone?: Undone;
  /** Its plan, if that is at hand. */
  plan?: CapabilityPlan;
}

const NEEDS: Record<Grant, string> = {
  commands: 'runs',
  variables: 'sets',
  hosts: 'contacts',
  secrets: 'takes',
  tools: 'uses',
  hooks: 'is',
  extensions: 'is',
};

/** Judges a plugin, and reports each violation among its findings as an error. */
export function enforcePolicy(policy: Policy, loaded: LoadedPlugin, enforcing: Enforcing): PolicyVerdict {
  const verdict = judge(policy, loaded, enforcing);
  for (const { message, hint, place } of verdict.violations) {
    // A converted plugin has files that its source lacks.
    if (place && existsSync(join(loaded.root, place.file)))
      loaded.findings.report('policy-violation', place, message, { hint });
    else loaded.findings.include([diagnostic('policy-violation', message, { hint })]);
  }
  return verdict;
}

/** A rejected plugin never passes. */
export function judge(policy: Policy, loaded: LoadedPlugin, enforcing: Enforcing): PolicyVerdict {
  const { path } = policy;
  if (pathWithin(loaded.root, realPathOf(path)) !== undefined) {
    throw new PlugportError('policy-invalid', `The policy ${path} lies inside the plugin that it is to judge.`, {
      path,
      hint: "Keep it outside the plugin's folder, where the plugin's author cannot change it.",
    });
  }
  if (!loaded.plugin) return { path, ok: false, violations: [] };
  const { adapters, origin, isKept, targets = [], undone, plan = capabilityPlan(loaded.plugin, adapters) } = enforcing;

  const { approval, violation: unapproved } = checkApprovals(policy, plan, undone);
  const capabilities = uniqueBy(capabilitiesOf(plan), ({ kind, value }) => `${kind} ${value}`);
  const violations = [
    ...sourceViolations(policy, origin && (isKept ? origin : originOf(origin, loaded))),
    ...targetViolations(policy, targets),
    ...capabilities.flatMap((capability) => capabilityViolations(policy, capability, adapters)),
    ...deniedReferences(policy, plan, capabilities, adapters),
    ...deniedHostWords(policy, plan),
    ...packageViolations(policy, plan),
    ...(unapproved ? [unapproved] : []),
  ];
  const ok = violations.length === 0;
  return { path, ok, violations, approval: ok ? approval : undefined };
}

function sourceViolations(policy: Policy, origin: SourceOrigin | undefined): Violation[] {
  const matches = (rule: string) => origin !== undefined && sourceFits(rule, origin, dirname(policy.path));
  const shown = origin ? originText(origin) : 'unknown';
  const hint = 'Take the plugin from a source that the policy allows.';
  const denial = policy.deny?.sources?.findIndex(matches) ?? -1;
  if (denial >= 0)
    return [violation(policy, ['deny', 'sources', denial], shown, `The source ${shown} is denied`, hint)];
  const isAllowed = policy.sources?.some(matches) ?? true;
  return isAllowed ? [] : [violation(policy, ['sources'], shown, `The source ${shown} is not allowed`, hint)];
}

function targetViolations(policy: Policy, targets: readonly string[]): Violation[] {
  const allowed = policy.targets ?? targets;
  const refused = missingFrom(allowed, targets);
  if (refused.length === 0) return [];
  const sentence = `${refused.length === 1 ? `The target ${refused[0]} is` : `The targets ${sentenceList(refused)} are`} not allowed`;
  const hint =
    allowed.length > 0 ? `Pass --target with some of: ${allowed.join(', ')}.` : 'The policy allows no target.';
  return [violation(policy, ['targets'], refused.join(','), sentence, hint)];
}

function denied(policy: Policy, rule: [list: string, index: number], value: string, subject: string, place: Place) {
  const hint = 'A denial wins over every grant and approval.';
  return violation(policy, ['deny', ...rule], value, `${subject} is denied`, hint, place);
}

function capabilityViolations(policy: Policy, capability: Capability, adapters: readonly Adapter[]): Violation[] {
  const { kind, value, by, place } = capability;
  const needs = kind === 'secrets' ? `The ${by}` : `The ${by} ${NEEDS[kind]} ${quote(value)}, which`;
  const denial = policy.deny?.[kind]?.findIndex((rule) => denies(rule, capability, adapters)) ?? -1;
  if (denial >= 0) return [denied(policy, [kind, denial], value, needs, place)];
  if (policy.allow?.[kind]?.some((rule) => grants(rule, capability))) return [];
  const hint = `To grant it, add to allow.${kind}: ${JSON.stringify(leastRule(capability))}`;
  return [violation(policy, ['allow', kind], value, `${needs} is not granted`, hint, place)];
}

/** A variable in a command line is granted with that line. A denial hits it all the same. */
function deniedReferences(
  policy: Policy,
  { inputs }: CapabilityPlan,
  capabilities: readonly Capability[],
  adapters: readonly Adapter[],
): Violation[] {
  const syntax = new ClientSyntax(adapters);
  const references = capabilities
    .filter(({ kind }) => kind === 'commands')
    .flatMap(({ value, by, place }) => syntax.referencesIn(value).map((name) => ({ name, by, place })))
    .filter(({ name }) => !inputs.some((input) => input.name === name))
    .map(({ name, by, place }): Capability => {
      return { kind: 'secrets', value: name, within: [], by: `variable ${quote(name)} of ${by}`, place };
    });
  const granting = { ...policy, allow: { secrets: ['*'] } };
  return uniqueBy(references, ({ by }) => by).flatMap((each) => capabilityViolations(granting, each, adapters));
}

/** Likewise a host that stands outside a URL. */
function deniedHostWords(policy: Policy, plan: CapabilityPlan): Violation[] {
  return runnersOf(plan).flatMap(({ item, by, place }) =>
    (policy.deny?.hosts ?? []).flatMap((rule, index) => {
      const isReported = item.hosts.some((host) => hostFits(rule, host));
      const texts = [...commandLinesOf(item), ...Object.values('env' in item ? item.env : {})];
      const word = isReported ? undefined : deniedWord(rule, texts.join('\n'));
      return word ? [denied(policy, ['hosts', index], word, `The ${by} names ${quote(word)}, which`, place)] : [];
    }),
  );
}

function packageViolations(policy: Policy, plan: CapabilityPlan): Violation[] {
  return fetchedPackagesOf(plan).flatMap(({ fetched: { spec, pinned }, by, place }) => {
    const fetches = `The ${by} fetches ${quote(spec)}, which`;
    const names = [spec, spec.replace(/(?<=.)(?:[@=<>~![]|:(?![^/]*\/)).*/, '')];
    const denial =
      policy.deny?.packages?.findIndex((rule) => names.some((name) => fits(rule.toLowerCase(), name.toLowerCase()))) ??
      -1;
    if (denial >= 0) return [denied(policy, ['packages', denial], spec, fetches, place)];
    if (pinned || !policy.require?.pinnedPackages) return [];
    const hint = 'The plugin must name one exact version, commit or image digest.';
    return [violation(policy, ['require', 'pinnedPackages'], spec, `${fetches} is not pinned`, hint, place)];
  });
}
