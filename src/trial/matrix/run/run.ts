import { join } from 'node:path';
import type { Files } from '../../../base/tree/file.js';
import { pluginDigest } from '../../../emit/emit.js';
import { writeFiles } from '../../../emit/output/files.js';
import type { Bundle } from '../../../model/contract/bundle.js';
import { partKey } from '../../../model/ledger.js';
import type { Plugin } from '../../../model/plugin.js';
import { neutralParts } from '../../../read/parts/read.js';
import type { ClientChoice } from '../../clients/choice.js';
import type { ClientTrial } from '../../job.js';
import { controlFault, identityOf, ranOutOfTime, trialIn } from '../client-trial.js';
import type { ClientRun, MatrixPlugin, PartResult, Route } from '../file.js';
import type { Laboratory, ReadyClient } from '../laboratory.js';
import { type Case, hookPrograms, partsOf, probedPlugin } from './case.js';
import { judge, untested } from './judge.js';
import { bareCommands, dummyValues, runStandalone, type Standalone } from './standalone.js';

/** A plugin, with what each chosen client gets of it. */
export interface Subject {
  plugin: Plugin;
  /** Its source is in clients' own formats, so there is no portable package to try. */
  isLegacy: boolean;
  /** The folders around its source, which hold files that do not ship. */
  hidden: readonly string[];
  /** Goes before the names of its tasks. */
  prefix: string;
  offers: readonly Offer[];
}

export interface Offer extends ClientChoice {
  bundle: Bundle;
  /** The output folder as `build` writes it for this client, and the bundle's path in it. */
  marketplace(): { files: Files; name: string; path: string };
}

const NO_PACKAGE = "The source is in a client's own format, so it has no portable package.";

export async function runMatrix(lab: Laboratory, subject: Subject): Promise<MatrixPlugin> {
  const { plugin, prefix, hidden, offers } = subject;
  const standalone = await runStandalone(lab, plugin, `${prefix}Servers on their own`, hidden);
  const clients = await Promise.all(offers.map((offer) => runClient(lab, subject, offer, standalone)));
  const { name, version } = plugin.manifest;
  return { name, version, digest: pluginDigest(plugin), servers: standalone.map(({ run }) => run), clients };
}

async function runClient(
  lab: Laboratory,
  subject: Subject,
  offer: Offer,
  standalone: readonly Standalone[],
): Promise<ClientRun> {
  const { adapter, bundle } = offer;
  const [{ id: target, label }, { plugin }] = [adapter, subject];
  const unreadable = neutralParts(plugin, lab.adapters).unreadable.map(({ source }) => partKey(source));
  const known = { adapter, bundle, plugin, standalone, unreadable, evidence: lab.evidence };
  const caseOf = (route: Route): Case => ({ route, ...known });
  const resultsWith = (resultsFor: (route: Route) => PartResult[], identity = {}): ClientRun => {
    const native = subject.isLegacy
      ? partsOf(bundle).map(({ kind, name }): PartResult => ({ kind, name, result: 'untested', detail: NO_PACKAGE }))
      : resultsFor('native');
    const routes = { native: { results: native }, plugport: { results: resultsFor('plugport') } };
    return { target, label, ...identity, mode: bundle.mode, conditions: lab.conditions, routes };
  };
  const notRun = (why: string) => resultsWith((route) => untested(caseOf(route), why));

  const client = await lab.client(offer);
  if ('why' in client) return notRun(client.why);
  const attempt = (route: Route) => runRoute(lab, client, subject, offer, caseOf(route));
  const [native, first] = await Promise.all([subject.isLegacy ? undefined : attempt('native'), attempt('plugport')]);
  const fault = 'error' in first && (await controlFault(lab, client));
  if (fault) return notRun(fault);
  const plugport = ranOutOfTime(first) ? await attempt('plugport') : first;
  return resultsWith(
    (route) => judge(caseOf(route), (route === 'native' && native) || plugport),
    identityOf(client, [plugport, native]),
  );
}

function runRoute(
  lab: Laboratory,
  client: ReadyClient,
  { plugin, hidden, prefix }: Subject,
  offer: Offer,
  testCase: Case,
): Promise<ClientTrial> {
  const { adapter, version } = offer;
  const task = `${prefix}${[adapter.label, version].join(' ').trim()}, ${testCase.route}`;
  const commands = [...(client.cell.commands ?? []), ...bareCommands(plugin), ...hookPrograms(offer.bundle)];
  const env = { ...lab.cell.env, ...dummyValues(testCase.standalone.flatMap(({ dummies = [] }) => dummies)) };
  return lab.experiment(task, { ...client.cell, commands, hidden, env }, (cell) => {
    const [source, out] = [join(cell.folder, 'package', plugin.manifest.name), join(cell.folder, 'marketplace')];
    if (testCase.route === 'native') {
      writeFiles(source, plugin.files);
      return trialIn(cell, { target: adapter.id, plugin: probedPlugin(testCase, source) });
    }
    const { files, name, path } = offer.marketplace();
    writeFiles(out, files);
    return trialIn(cell, {
      target: adapter.id,
      plugin: { ...probedPlugin(testCase, join(out, path)), catalog: { name, folder: out } },
    });
  });
}
