import { sample, sentenceList } from '../../../base/text/words.js';
import type { Bundle } from '../../../model/contract/bundle.js';
import type { Played, Script } from '../../../model/contract/turn.js';
import { isPart, losesBehaviour, partKey } from '../../../model/ledger.js';
import type { Plugin } from '../../../model/plugin.js';
import type { Scenario } from '../../../model/scenario.js';
import { neutralParts } from '../../../read/parts/read.js';
import type { ClientChoice } from '../../clients/choice.js';
import type { ClientTrial } from '../../job.js';
import { judgeScenario } from '../../scenario/judge.js';
import { droppedNeed } from '../../scenario/needs.js';
import { isOnlyCalls, scriptOf, serversCalled } from '../../scenario/script.js';
import { asBundled } from '../../turn/plan.js';
import { breakdownText } from '../client-trial.js';
import { NOT_CHOSEN, type PartResult, type ScenarioRun } from '../file.js';
import type { Absence, Laboratory } from '../laboratory.js';
import { dummyNote, type Standalone } from './standalone.js';

export interface ScenarioSubject {
  plugin: Plugin;
  scenarios: readonly Scenario[];
  /** The names of those to play, where the user picked some. */
  picked?: readonly string[];
}

type ScenarioOutcome = Omit<ScenarioRun, 'name' | 'conditions'>;

export const isPicked = ({ picked }: ScenarioSubject, { name }: Scenario) => picked?.includes(name) ?? true;

/** Decides which of a plugin's scenarios are played where, and what each comes to. */
export class ScenarioStage {
  constructor(
    private readonly lab: Laboratory,
    private readonly subject: ScenarioSubject,
    private readonly standalone: readonly Standalone[],
  ) {}

  onTheirOwn(played: ReadonlyMap<Scenario, Played>): ScenarioRun[] {
    const judged = (scenario: Scenario): ScenarioOutcome => {
      if (!isOnlyCalls(scenario)) return { result: 'unsupported', detail: 'It needs a client.' };
      const obstacle = this.#obstacle(scenario);
      const play = played.get(scenario);
      if (obstacle || play) return obstacle ?? this.#judged(scenario, play as Played, 'on-its-own');
      const broken = serversCalled(scenario).filter((name) => this.#server(name)?.run.result !== 'ran');
      return { result: 'failed', detail: `Server ${sentenceList(broken)} does not run.` };
    };
    const { conditions } = this.lab;
    return this.subject.scenarios.map((scenario) => ({ name: scenario.name, ...judged(scenario), conditions }));
  }

  scriptsFor(bundle: Bundle): Script[] {
    return this.#playedIn(bundle).map((scenario) => asBundled(scriptOf(scenario), bundle));
  }

  /** `trial` is of the job that was given `scriptsFor` this bundle. */
  inClient({ adapter, bundle }: ClientChoice & { bundle: Bundle }, trial: ClientTrial | Absence): PartResult[] {
    const due = this.#playedIn(bundle);
    const judged = (scenario: Scenario): ScenarioOutcome => {
      if ('why' in trial) return this.#lack(scenario, bundle) ?? { result: 'untested', detail: trial.why };
      const unplayed = this.#lack(scenario, bundle) ?? this.#obstacle(scenario);
      if (unplayed) return unplayed;
      if ('error' in trial) {
        const detail = `${adapter.label} ${breakdownText(trial, 'plugport')}:\n${this.lab.evidence.excerpt(trial.error)}`;
        return { result: 'failed', detail };
      }
      const play = trial.observation.played?.[due.indexOf(scenario)];
      if (!play) return { result: 'untested', detail: `plugport cannot play a conversation in ${adapter.label}.` };
      return this.#judged(scenario, play, adapter.id, bundle);
    };
    return this.subject.scenarios.map((scenario) => ({ kind: 'scenario', name: scenario.name, ...judged(scenario) }));
  }

  #playedIn(bundle: Bundle): Scenario[] {
    return this.subject.scenarios.filter((scenario) => !this.#lack(scenario, bundle) && !this.#obstacle(scenario));
  }

  #lack(scenario: Scenario, bundle: Bundle): ScenarioOutcome | undefined {
    const entry = droppedNeed(scenario, bundle, neutralParts(this.subject.plugin, this.lab.adapters).hooks);
    return entry && { result: 'unsupported', detail: `It needs ${partKey(entry)}, which is dropped. ${entry.reason}` };
  }

  /** Why this run plays it nowhere. */
  #obstacle(scenario: Scenario): ScenarioOutcome | undefined {
    if (!isPicked(this.subject, scenario)) return { result: 'untested', detail: NOT_CHOSEN.scenario };
    const excused = this.#serversOf(scenario).find(({ excuse }) => excuse);
    return excused && { result: 'untested', detail: `It calls server ${excused.server.name}. ${excused.excuse}` };
  }

  #judged(scenario: Scenario, played: Played, where: string, bundle?: Bundle): ScenarioOutcome {
    const { evidence, transcripts, options } = this.lab;
    const { result, detail } = judgeScenario(scenario, played, (text) => evidence.publishable(text));
    const servers = this.#serversOf(scenario);
    const dummies = servers.flatMap((server) => server.dummies ?? []);
    const reliesOnHooks = !isOnlyCalls(scenario) && played.caveat;
    const limit = [reliesOnHooks, dummies.length > 0 && dummyNote(dummies)].filter(Boolean).join(' ') || undefined;
    if (result === 'ran' && !options.keep) return { result, detail, limit };

    const names = [this.subject.plugin.manifest.name, where, scenario.name];
    const transcript = transcripts.add(names, evidence.redact(played.transcript));
    const clues = result === 'failed' ? cluesFrom(servers, bundle) : [];
    const lines = [detail, ...clues, `Written in ${scenario.file}. Transcript: ${transcript}`];
    return { result, detail: lines.join('\n'), limit, transcript };
  }

  #serversOf(scenario: Scenario): Standalone[] {
    return serversCalled(scenario).flatMap((name) => this.#server(name) ?? []);
  }

  #server(name: string): Standalone | undefined {
    return this.standalone.find(({ server }) => server.name === name);
  }
}

/** What may explain a failure, though it does not excuse it. */
function cluesFrom(servers: readonly Standalone[], bundle: Bundle | undefined): string[] {
  const unset = servers.flatMap((server) => server.unset ?? []);
  const lost = (bundle?.ledger ?? []).filter(
    (entry) => isPart(entry) && entry.outcome === 'dropped' && losesBehaviour(entry),
  );
  return [
    ...(unset.length > 0 ? [`Its server lacked a required input: pass --env ${unset.join(',')}.`] : []),
    ...(lost.length > 0
      ? [`This client goes without ${sample(lost.map(partKey))}. If the scenario relies on that, say so under "needs".`]
      : []),
  ];
}
