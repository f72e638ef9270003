import type { Listed, Observation } from '../../../model/contract/probe.js';
import { type LedgerEntry, type LedgerKind, partKey } from '../../../model/ledger.js';
import { inputNamesOf, type Server } from '../../../model/server.js';
import type { ClientTrial } from '../../job.js';
import { breakdownText, ranOutOfTime } from '../client-trial.js';
import type { PartResult, Result } from '../file.js';
import {
  type Case,
  isPortable,
  listingOf,
  NOT_PORTABLE,
  partsOf,
  standaloneOf,
  traitsOf,
  type Verdict,
} from './case.js';
import { expectation, nativeObstacle } from './expectation.js';
import { dummyNote, type Standalone, toolsText } from './standalone.js';

/** What each part came to, from what the client reported. */
export function judge(testCase: Case, trial: ClientTrial): PartResult[] {
  const { route, adapter, evidence } = testCase;
  return resultsBy(testCase, (entry) => {
    if ('error' in trial) {
      if (route === 'native' && !isPortable(testCase.plugin, entry)) return NOT_PORTABLE;
      const detail = `${adapter.label} ${breakdownText(trial, route)}:\n${evidence.excerpt(trial.error)}`;
      // Only the bundle's breakdowns have been checked against a trivial plugin.
      return { result: route === 'native' && ranOutOfTime(trial) ? 'untested' : 'failed', detail };
    }
    return (entry.kind === 'server' ? judgeServer : judgePart)(testCase, entry, trial.observation);
  });
}

/** For a client that was not run. What its traits predict is kept apart from the result. */
export function untested(testCase: Case, why: string): PartResult[] {
  return resultsBy(testCase, (entry) => {
    const server = entry.kind === 'server' ? standaloneOf(testCase, entry.name)?.server : undefined;
    const obstacle = server && testCase.route === 'native' && nativeObstacle(testCase, server);
    const detail = obstacle ? `${why}\nExpected, not observed: ${obstacle}` : why;
    return { result: 'untested', detail, expected: expectation(testCase, entry) };
  });
}

function resultsBy(testCase: Case, verdictOn: (entry: LedgerEntry) => Verdict & { expected?: Result }): PartResult[] {
  return partsOf(testCase.bundle).map((entry) => {
    const verdict = notOffered(testCase, entry) ?? verdictOn(entry);
    const isDegraded = testCase.route === 'plugport' && entry.outcome === 'degraded';
    const limit = [isDegraded && entry.reason, verdict.limit].filter(Boolean).join(' ') || undefined;
    return { kind: entry.kind, name: entry.name, ...verdict, limit };
  });
}

/** What never reaches the client by this route needs no run. */
function notOffered({ route, plugin, unreadable }: Case, entry: LedgerEntry): Verdict | undefined {
  const result = unreadable?.includes(partKey(entry)) ? 'failed' : 'unsupported';
  const droppedByLedger: Verdict = { result, detail: entry.reason ?? '' };
  if (route === 'plugport') return entry.outcome === 'dropped' ? droppedByLedger : undefined;
  if ((entry.kind !== 'skill' && entry.kind !== 'server') || isPortable(plugin, entry)) return undefined;
  return plugin.losses.includes(entry) ? droppedByLedger : NOT_PORTABLE;
}

/** The result of a skill, command, agent, hook or rule that the bundle carries. */
function judgePart(testCase: Case, entry: LedgerEntry, observation: Observation): Verdict {
  const { label } = testCase.adapter;
  const sighting = observation.parts?.find(({ kind, name }) => kind === entry.kind && name === entry.name);
  if (sighting) {
    return { result: sighting.result, detail: testCase.evidence.excerpt(sighting.detail), limit: sighting.caveat };
  }
  const isNative = testCase.route === 'native';
  const kind = isNative ? entry.kind : (entry.as?.kind ?? entry.kind);
  const listings: Partial<Record<LedgerKind, readonly Listed[]>> = {
    skill: observation.skills,
    command: observation.commands,
    agent: observation.agents,
  };
  const form = kind === entry.kind ? '' : ` as a ${kind}`;
  if (listingOf(testCase, entry, listings[kind])) return { result: 'loaded', detail: `${label} listed it${form}.` };
  if (isNative && !isPortable(testCase.plugin, entry)) return NOT_PORTABLE;
  return listings[kind]
    ? { result: 'failed', detail: `${label} did not list it${form}.` }
    : { result: 'untested', detail: `${label} did not report on it.` };
}

function judgeServer(testCase: Case, entry: LedgerEntry, { servers, seesOnlyTools }: Observation): Verdict {
  const { route, adapter, evidence } = testCase;
  const { label } = adapter;
  const listed = listingOf(testCase, entry, servers);
  const alone = standaloneOf(testCase, entry.name);
  const hasNoTools = alone?.run.tools?.length === 0;
  const unasked = unanswered(testCase, alone?.server);
  const excuse = alone?.excuse ?? unasked;

  // A client may have taken its list of tools before such a server ended.
  if (listed && alone?.quits && !excuse)
    return { result: 'failed', detail: `${label} listed it.${blame(testCase, alone)}` };
  if (listed?.status === 'connected') {
    if (!alone?.quits && (listed.tools.length > 0 || hasNoTools)) {
      const detail = `${label} started it and listed ${evidence.redact(toolsText(listed.tools))}.`;
      return { result: 'ran', detail, limit: dummyNote(alone?.dummies) };
    }
    if (alone?.run.result !== 'failed')
      return { result: 'loaded', detail: `${label} connected to it, but offered none of its tools.` };
  }
  if (listed && excuse) return { result: 'loaded', detail: `${label} listed it. ${excuse}` };
  const lacksSse = route === 'native' && traitsOf(testCase)?.transports.sse === false;
  if (!listed && lacksSse && alone?.server.transport === 'sse')
    return { result: 'unsupported', detail: `${label} lacks the optional sse transport.` };
  if (!listed && seesOnlyTools && (excuse || hasNoTools)) {
    return {
      result: 'untested',
      detail: `${label} shows a server only through its tools. ${excuse ?? 'This one has none.'}`,
    };
  }
  if (!listed && unasked) return { result: 'untested', detail: unasked };

  const seen = !listed
    ? 'did not list it'
    : listed.status === 'pending'
      ? 'listed it, but it did not finish starting'
      : 'could not start it';
  const said = listed?.error ? `\n${label} said: ${evidence.excerpt(listed.error)}` : '';
  return { result: 'failed', detail: `${label} ${seen}.${blame(testCase, alone)}${said}` };
}

/** A client that asks its user for an input has nobody to ask here. */
function unanswered(testCase: Case, server: Server | undefined): string | undefined {
  const { route, plugin, adapter } = testCase;
  const used = route === 'plugport' && server ? inputNamesOf(server) : [];
  const asked = plugin.inputs.find(
    (input) => input.ask && input.required && used.includes(input.name) && traitsOf(testCase)?.inputs.asks?.(input),
  );
  return asked && `${adapter.label} asks its user for ${asked.name}, and a test cannot answer.`;
}

function blame(testCase: Case, alone: Standalone | undefined): string {
  if (alone?.run.result === 'failed') return ` It fails on its own too: ${alone.run.detail.replace(/^It/, 'it')}`;
  const known = alone && testCase.route === 'native' ? nativeObstacle(testCase, alone.server) : undefined;
  return `${alone?.run.result === 'ran' ? ' It runs on its own.' : ''}${known ? ` ${known}` : ''}`;
}
