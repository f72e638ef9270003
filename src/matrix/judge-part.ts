import type { LedgerEntry } from '../model/ledger.js';
import type { Observation } from '../probe/probe.js';
import type { Case, Verdict } from './case.js';
import { listingOf, NOT_PORTABLE } from './case.js';

/** The result of a command, agent, hook or rule that the bundle carries. */
export function judgePart(testCase: Case, entry: LedgerEntry, observation: Observation): Verdict {
  const { label } = testCase.adapter;
  const sighting = observation.parts?.find(({ kind, name }) => kind === entry.kind && name === entry.name);
  if (sighting) return { result: sighting.result, detail: testCase.evidence.redact(sighting.detail) };
  const listing = entry.kind === 'command' ? observation.commands : entry.kind === 'agent' ? observation.agents : [];
  if (listingOf(testCase, entry, listing)) return { result: 'loaded', detail: `${label} listed it.` };
  return testCase.route === 'native' ? NOT_PORTABLE : { result: 'untested', detail: `${label} did not report on it.` };
}
