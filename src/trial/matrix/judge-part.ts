import type { Listed, Observation } from '../../model/contract/probe.js';
import type { LedgerEntry, LedgerKind } from '../../model/ledger.js';
import type { Case, Verdict } from './case.js';
import { listingOf, NOT_PORTABLE } from './case.js';

/** The result of a command, agent, hook or rule that the bundle carries. */
export function judgePart(testCase: Case, entry: LedgerEntry, observation: Observation): Verdict {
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
  if (isNative) return NOT_PORTABLE;
  return listings[kind]
    ? { result: 'failed', detail: `${label} did not list it${form}.` }
    : { result: 'untested', detail: `${label} did not report on it.` };
}
