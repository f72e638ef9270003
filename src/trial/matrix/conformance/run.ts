import { join } from 'node:path';
import { emit } from '../../../emit/emit.js';
import { asInstalled } from '../../../emit/installed.js';
import { writeFiles } from '../../../emit/output/files.js';
import type { Adapter } from '../../../model/contract/adapter.js';
import type { Bundle } from '../../../model/contract/bundle.js';
import { type Diagnostic, diagnostic } from '../../../model/diagnostics/diagnostic.js';
import { losesBehaviour } from '../../../model/ledger.js';
import type { ClientChoice } from '../../clients/choice.js';
import type { ClientTrial } from '../../job.js';
import { serveOnLoopback } from '../../probe/loopback-server.js';
import { breakdownText, controlFault, identityOf, ranOutOfTime, trialIn } from '../client-trial.js';
import { ROUTES, type Route } from '../file.js';
import type { Laboratory, ReadyClient } from '../laboratory.js';
import { AMBIENT, type ConformanceRule, RULES, SKILLS } from './rules.js';
import { readStart, SCRIPT_FILES, SPECIMEN_NAME, specimenOf } from './specimen.js';

export interface RuleResult {
  rule: string;
  /** `unsupported` is for a rule that is optional. */
  result: 'kept' | 'broken' | 'unsupported';
  detail?: string;
  /** Whether the adapter's traits and ledger say that it is kept, where they have a say. */
  predicted?: boolean;
}

export type ConformanceRun = { target: string; label: string } & (
  | { version: string; harness?: string; routes: Record<Route, { results: RuleResult[] }> }
  | { version: null /** Why it was not run. */; detail: string }
);

export async function runConformance(lab: Laboratory, choice: ClientChoice): Promise<ConformanceRun> {
  const { id: target, label } = choice.adapter;
  const client = await lab.client(choice);
  if ('why' in client) return { target, label, version: null, detail: client.why };
  // Clients give a server only seconds, which a busy machine can miss. So a surprise has to happen twice.
  const attempt = async (route: Route, rules: readonly ConformanceRule[]) => {
    const first = await tryRules(lab, client, route, rules);
    if (!first.results.some(isSurprise)) return first;
    const second = await tryRules(lab, client, route, rules);
    if ('error' in first.trial) return second;
    const confirmed = (result: RuleResult, index: number) => (isSurprise(result) && second.results[index]) || result;
    return 'error' in second.trial ? first : { ...first, results: first.results.map(confirmed) };
  };
  const [native, ...bundled] = await Promise.all([
    attempt('native', RULES),
    ...ruleGroups(lab.adapters, choice.adapter).map((rules) => attempt('plugport', rules)),
  ]);
  const fault = [native, ...bundled].some(({ trial }) => ranOutOfTime(trial))
    ? `${label} ran out of time. Try a longer --timeout, or fewer --jobs.`
    : bundled.some(({ trial }) => 'error' in trial) && (await controlFault(lab, client));
  if (fault) return { target, label, version: null, detail: fault };
  const routes = {
    native: { results: native.results },
    plugport: { results: bundled.flatMap(({ results }) => results) },
  };
  const trials = [...bundled, native].map(({ trial }) => trial);
  return { target, label, ...identityOf(client, trials), routes };
}

/** The optional rules get a plugin of their own where they call for another layout, which would colour the rest. */
function ruleGroups(adapters: readonly Adapter[], adapter: Adapter): (readonly ConformanceRule[])[] {
  const groups = [RULES.filter(({ optional }) => !optional), RULES.filter(({ optional }) => optional)];
  const layouts = new Set(
    [RULES, ...groups].map((rules) => emit(specimenOf(adapters, rules).plugin, adapter, adapters).layout),
  );
  return layouts.size > 1 ? groups : [RULES];
}

function tryRules(
  lab: Laboratory,
  { adapter, cell: options }: ReadyClient,
  route: Route,
  rules: readonly ConformanceRule[],
) {
  const task = `${adapter.label}, ${route}${rules.every(({ optional }) => optional) ? ', optional rules' : ''}`;
  return lab.experiment(task, { ...options, env: AMBIENT }, async (cell) => {
    const port = await freePort();
    const { plugin, files } = specimenOf(lab.adapters, rules, cell.folder, port);
    writeFiles(cell.folder, SCRIPT_FILES);
    const bundle = emit(plugin, adapter, lab.adapters);
    const folder = join(cell.folder, SPECIMEN_NAME);
    writeFiles(folder, route === 'native' ? files : bundle.files);
    const probed = {
      name: SPECIMEN_NAME,
      folder,
      skills: [SKILLS.plain],
      servers: plugin.servers.map(({ name }) => name),
    };
    const trial = await trialIn(cell, { target: adapter.id, plugin: probed, remote: { port } });

    const results = rules.map((rule): RuleResult => {
      const breach = 'error' in trial ? `It ${breakdownText(trial, route)}.` : breachOf(rule, trial, cell.folder);
      const predicted =
        route === 'native' ? predictNative(rule, adapter) : predictBundle(rule, asInstalled(bundle, adapter, folder));
      if (!breach) return { rule: rule.id, result: 'kept', predicted };
      const result = rule.optional ? 'unsupported' : 'broken';
      return { rule: rule.id, result, detail: lab.evidence.excerpt(breach), predicted };
    });
    return { trial, results };
  });
}

function breachOf(
  { id, server, isFaulty, breach }: ConformanceRule,
  { observation, headers }: Exclude<ClientTrial, { error: string }>,
  folder: string,
): string | false | undefined {
  const skills = observation.skills.map(({ name }) => name);
  const working = observation.servers.filter(({ tools }) => tools.length > 0).map(({ name }) => name);
  if (server && !isFaulty && !working.includes(id))
    return working.length > 0 ? 'The server did not run.' : 'No server ran.';
  return breach?.({ start: readStart(folder, id), headers: headers?.[id], skills, working });
}

function predictNative({ server, predict }: ConformanceRule, { layouts }: Adapter): boolean | undefined {
  const traits = layouts.find(({ portable }) => portable)?.traits;
  // Without a loader for the standard, a client may still find skills.
  return traits ? predict?.(traits) : server && false;
}

/** A bundle keeps every rule unless its ledger says otherwise. */
function predictBundle({ id, server, isFaulty }: ConformanceRule, { ledger }: Bundle): boolean {
  return (
    !server ||
    isFaulty ||
    !ledger.some((entry) => entry.kind === 'server' && entry.name === id && losesBehaviour(entry))
  );
}

/** The address goes into the plugin before the worker that serves it starts. */
async function freePort(): Promise<number> {
  const { port, close } = await serveOnLoopback();
  await close();
  return port;
}

const isSurprise = ({ result, predicted }: RuleResult) => predicted !== undefined && predicted !== (result === 'kept');

/** Where a client did something other than its adapter says. */
export function mismatches(run: ConformanceRun): Diagnostic[] {
  if (run.version === null) return [];
  return ROUTES.flatMap((route) =>
    run.routes[route].results.filter(isSurprise).map(({ rule, detail }) => {
      const seen = detail
        ? `breaks the rule "${rule}", which its adapter says it keeps. ${detail}`
        : `keeps the rule "${rule}", which its adapter says it breaks.`;
      return diagnostic('trait-mismatch', `By the ${route} route, ${run.label} ${run.version} ${seen}`, {
        target: run.target,
      });
    }),
  );
}
