import { join } from 'node:path';
import { unlessEmpty } from '../../../base/text/json.js';
import type { Files } from '../../../base/tree/file.js';
import { pluginDigest } from '../../../emit/emit.js';
import { writeFiles } from '../../../emit/output/files.js';
import type { Bundle } from '../../../model/contract/bundle.js';
import type { ProbedPlugin } from '../../../model/contract/probe.js';
import { partKey } from '../../../model/ledger.js';
import { neutralParts } from '../../../read/parts/read.js';
import type { ClientChoice } from '../../clients/choice.js';
import type { ClientTrial } from '../../job.js';
import { languagePrograms } from '../../language-servers.js';
import { isOnlyCalls } from '../../scenario/script.js';
import { planCost } from '../../turn/plan.js';
import { controlFault, identityOf, ranOutOfTime, trialIn } from '../client-trial.js';
import type { ConfinedTrial } from '../confined.js';
import type { Evidence } from '../evidence.js';
import { type ClientRun, type MatrixPlugin, NOT_CHOSEN, type PartResult, type Route } from '../file.js';
import type { Laboratory, ReadyClient } from '../laboratory.js';
import { type Case, hookPrograms, partsOf, probedPlugin } from './case.js';
import { judge, untested } from './judge.js';
import { isPicked, ScenarioStage, type ScenarioSubject } from './scenarios.js';
import { bareCommands, dummyValues, runStandalone, type Standalone } from './standalone.js';

/** A plugin, with what each chosen client gets of it. */
export interface Subject extends ScenarioSubject {
  /** Its source is in clients' own formats, so there is no portable package to try. */
  isLegacy: boolean;
  /** The folders around its source, which hold files that do not ship. */
  hidden: readonly string[];
  /** Goes before the names of its tasks. */
  prefix: string;
  offers: readonly Offer[];
  skipsNative?: boolean;
  measuresContext?: boolean;
  confined?: ConfinedTrial;
}

export interface Offer extends ClientChoice {
  bundle: Bundle;
  /** The output folder as `build` writes it for this client, and the bundle's path in it. */
  marketplace(): { files: Files; name: string; path: string };
}

type Turns = Pick<ProbedPlugin, 'scripts' | 'cost'>;

const NO_PACKAGE = "The source is in a client's own format, so it has no portable package.";

export async function runMatrix(lab: Laboratory, subject: Subject): Promise<MatrixPlugin> {
  const { plugin, prefix, hidden, offers } = subject;
  const { standalone, played } = await runStandalone(lab, plugin, {
    task: `${prefix}Servers on their own`,
    hidden,
    scenarios: subject.scenarios.filter((scenario) => isPicked(subject, scenario) && isOnlyCalls(scenario)),
    isQuick: offers.length === 0,
    confined: subject.confined,
  });
  const stage = new ScenarioStage(lab, subject, standalone);
  const scenarios = unlessEmpty(stage.onTheirOwn(played));
  const clients = await Promise.all(offers.map((offer) => runClient(lab, subject, offer, standalone, stage)));
  const { name, version } = plugin.manifest;
  return { name, version, digest: pluginDigest(plugin), servers: standalone.map(({ run }) => run), scenarios, clients };
}

async function runClient(
  lab: Laboratory,
  subject: Subject,
  offer: Offer,
  standalone: readonly Standalone[],
  stage: ScenarioStage,
): Promise<ClientRun> {
  const { adapter, bundle } = offer;
  const [{ id: target, label }, { plugin }] = [adapter, subject];
  const unreadable = neutralParts(plugin, lab.adapters).unreadable.map(({ source }) => partKey(source));
  const known = { adapter, bundle, plugin, standalone, unreadable, evidence: lab.evidence };
  const caseOf = (route: Route): Case => ({ route, ...known });
  const noNative = subject.isLegacy ? NO_PACKAGE : subject.skipsNative ? NOT_CHOSEN.route : undefined;
  const resultsWith = (resultsFor: (route: Route) => PartResult[], scenarios: PartResult[], more = {}): ClientRun => {
    const native = noNative
      ? partsOf(bundle).map(({ kind, name }): PartResult => ({ kind, name, result: 'untested', detail: noNative }))
      : resultsFor('native');
    const routes = { native: { results: native }, plugport: { results: [...resultsFor('plugport'), ...scenarios] } };
    return { target, label, ...more, mode: bundle.mode, conditions: lab.conditions, routes };
  };
  const notRun = (why: string) => resultsWith((route) => untested(caseOf(route), why), stage.inClient(offer, { why }));

  const client = await lab.client(offer);
  if ('why' in client) return notRun(client.why);
  const attempt = (route: Route, turns?: Turns) => runRoute(lab, client, subject, offer, caseOf(route), turns);
  const instructions = new Map(standalone.map((each) => [each.server.name, each.instructions]));
  const cost = subject.measuresContext ? planCost(bundle, instructions) : undefined;
  const turns = { scripts: stage.scriptsFor(bundle), cost };
  const [native, first] = await Promise.all([noNative ? undefined : attempt('native'), attempt('plugport', turns)]);
  const fault = 'error' in first && (await controlFault(lab, client));
  if (fault) return notRun(fault);
  const plugport = ranOutOfTime(first) ? await attempt('plugport', turns) : first;
  const run = resultsWith(
    (route) => judge(caseOf(route), (route === 'native' && native) || plugport),
    stage.inClient(offer, plugport),
    identityOf(client, [plugport, native]),
  );
  return { ...run, context: contextOf(plugport, lab.evidence) };
}

function contextOf(trial: ClientTrial, evidence: Evidence): ClientRun['context'] {
  const cost = 'observation' in trial ? trial.observation.cost : undefined;
  if (!cost || 'why' in cost) return cost && { why: evidence.excerpt(cost.why) };
  return { ...cost, parts: cost.parts.map((part) => ({ ...part, tool: part.tool && evidence.redact(part.tool) })) };
}

function runRoute(
  lab: Laboratory,
  client: ReadyClient,
  { plugin, hidden, prefix, confined }: Subject,
  offer: Offer,
  testCase: Case,
  turns?: Turns,
): Promise<ClientTrial> {
  const { adapter, version } = offer;
  const task = `${prefix}${[adapter.label, version].join(' ').trim()}, ${testCase.route}`;
  const commands = [
    ...(client.cell.commands ?? []),
    ...bareCommands(plugin),
    ...hookPrograms(offer.bundle),
    ...languagePrograms(plugin, lab.adapters),
    ...(confined?.commands ?? []),
    ...[...(offer.bundle.confined?.values() ?? [])].flatMap(({ programs }) => programs),
  ];
  const env = { ...lab.cell.env, ...dummyValues(testCase.standalone.flatMap(({ dummies = [] }) => dummies)) };
  return lab.experiment(task, { ...client.cell, commands, hidden, env }, async (cell) => {
    const [source, out] = [join(cell.folder, 'package', plugin.manifest.name), join(cell.folder, 'marketplace')];
    if (testCase.route === 'native') {
      writeFiles(source, plugin.files);
      return trialIn(cell, { target: adapter.id, plugin: probedPlugin(testCase, source) });
    }
    const { files, name, path } = offer.marketplace();
    const folder = join(out, path);
    // A confined bundle names its own folder, which is known only now.
    const bundle = confined?.bundleAt(adapter, cell, folder);
    writeFiles(out, bundle ? [...files].filter(([file]) => !file.startsWith(`${path}/`)) : files);
    if (bundle) writeFiles(folder, bundle.files);
    const probed = probedPlugin({ ...testCase, bundle: bundle ?? testCase.bundle }, folder);
    const trial = await trialIn(cell, {
      target: adapter.id,
      plugin: { ...probed, ...turns, catalog: { name, folder: out } },
    });
    confined?.collect(cell);
    return trial;
  });
}
