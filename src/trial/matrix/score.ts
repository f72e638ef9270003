// The one judgement of a matrix, which every report and gate takes from here.

import { groupBy, missingFrom } from '../../base/lists.js';
import { count } from '../../base/text/words.js';
import {
  type ClientRun,
  DISABLED,
  type MatrixPlugin,
  NOT_CHOSEN,
  type PartResult,
  type Result,
  type Route,
} from './file.js';
import { isInDoubt, resultsOf, wasRun } from './grid.js';

/** `unproven`: nothing failed, but a server never ran, a scenario is untested, or nothing was observed at all. */
export type Standing = 'passed' | 'unproven' | 'failed';

const OBSERVED: readonly Result[] = ['ran', 'loaded', 'failed'];

/** How many targets were run, and how they stand. */
export function scoreOf(plugins: readonly MatrixPlugin[], route: Route) {
  const standings = standingsOf(plugins, route);
  const amountOf = (wanted: Standing) => standings.filter(({ standing }) => standing === wanted).length;
  return { tested: standings.length, passed: amountOf('passed'), failed: amountOf('failed') };
}

/** What the client was given, and was not seen to take. A server that its author disabled is not meant to run. */
export function doubtsOf({ servers }: MatrixPlugin, client: ClientRun, route: Route): PartResult[] {
  const isDisabled = ({ kind, name }: PartResult) =>
    kind === 'server' && servers.some((server) => server.name === name && server.detail === DISABLED);
  return resultsOf(client, route).filter((result) => isInDoubt(result) && !isDisabled(result));
}

const isServer = ({ kind }: PartResult) => kind === 'server';
const isScenario = ({ kind }: PartResult) => kind === 'scenario';
/** A client does not pass while one of these is in doubt. */
const needsProof = (entry: PartResult) => isServer(entry) || isScenario(entry);

/** Each target in which something was observed, over all its versions and systems. */
export function standingsOf(plugins: readonly MatrixPlugin[], route: Route): { label: string; standing: Standing }[] {
  const runs = plugins.flatMap((plugin) => plugin.clients.filter(wasRun).map((client) => ({ plugin, client })));
  return [...groupBy(runs, ({ client }) => client.target).values()].flatMap((ofTarget) => {
    const results = new Set(ofTarget.flatMap(({ client }) => resultsOf(client, route)).map(({ result }) => result));
    const lacksProof = ofTarget.some(({ plugin, client }) => doubtsOf(plugin, client, route).some(needsProof));
    // A native route with nothing observed is one that was not taken.
    const isTested = OBSERVED.some((result) => results.has(result)) || (route === 'plugport' && lacksProof);
    const standing: Standing = results.has('failed') ? 'failed' : lacksProof ? 'unproven' : 'passed';
    return isTested ? [{ label: ofTarget[0].client.label, standing }] : [];
  });
}

/** The servers that a tested client did not run; where no client was tested, those that did not run on their own. */
export function unprovenServers(plugin: MatrixPlugin): string[] {
  const tested = plugin.clients.filter(wasRun);
  const inClients = tested.flatMap((client) => doubtsOf(plugin, client, 'plugport').filter(isServer));
  return namesOf(tested.length > 0 ? inClients : unprovenAlone(plugin));
}

export function unprovenAlone({ servers }: MatrixPlugin) {
  return servers.filter(({ result, detail }) => result === 'untested' && detail !== DISABLED);
}

/** The scenarios that a tested client did not play; where no client was tested, those that were not played on their own. */
export function unprovenScenarios(plugin: MatrixPlugin): string[] {
  const tested = plugin.clients.filter(wasRun);
  const inClients = tested.flatMap((client) => doubtsOf(plugin, client, 'plugport').filter(isScenario));
  const alone = (plugin.scenarios ?? []).filter(({ result }) => !OBSERVED.includes(result));
  return namesOf(tested.length > 0 ? inClients : alone);
}

/** How many scenarios stand how. Each is counted once for each plugin. */
export function scenarioScore(plugins: readonly MatrixPlugin[]) {
  const total = (namesIn: (plugin: MatrixPlugin) => string[]) => plugins.flatMap(namesIn).length;
  const inClients = ({ clients }: MatrixPlugin) =>
    clients.filter(wasRun).flatMap((client) => resultsOf(client, 'plugport').filter(isScenario));
  const everywhere = (plugin: MatrixPlugin) => [...(plugin.scenarios ?? []), ...inClients(plugin)];
  const having = (plugin: MatrixPlugin, wanted: Result) =>
    namesOf(everywhere(plugin).filter(({ result }) => result === wanted));
  const leftOut = (plugin: MatrixPlugin) =>
    namesOf(everywhere(plugin).filter(({ detail }) => detail === NOT_CHOSEN.scenario));
  return {
    passed: total((plugin) =>
      missingFrom([...having(plugin, 'failed'), ...unprovenScenarios(plugin)], having(plugin, 'ran')),
    ),
    failed: total((plugin) => having(plugin, 'failed')),
    leftOut: total(leftOut),
    untested: total((plugin) =>
      missingFrom([...having(plugin, 'failed'), ...leftOut(plugin)], unprovenScenarios(plugin)),
    ),
  };
}

export const namesOf = (named: readonly { name: string }[]) => [...new Set(named.map(({ name }) => name))];

/** What counts against the plugins, beside the clients' standings. */
export function faultsOf(plugins: readonly MatrixPlugin[]) {
  const total = (amountOf: (plugin: MatrixPlugin) => number) => plugins.reduce((sum, each) => sum + amountOf(each), 0);
  const unseen = (plugin: MatrixPlugin) =>
    plugin.clients
      .filter(wasRun)
      .flatMap((client) => doubtsOf(plugin, client, 'plugport').filter((each) => !needsProof(each)));
  return {
    errors: total(({ errors = 0 }) => errors),
    broken: total(({ servers }) => namesOf(servers.filter(({ result }) => result === 'failed')).length),
    unproven: total((plugin) => unprovenServers(plugin).length),
    unseen: total((plugin) => new Set(unseen(plugin).map(({ kind, name }) => `${kind} ${name}`)).size),
  };
}

/** A native failure is a finding about the client, so it does not count. */
export function standingOf(plugins: readonly MatrixPlugin[]): Standing {
  const [{ passed, failed }, { errors, broken, unproven }] = [scoreOf(plugins, 'plugport'), faultsOf(plugins)];
  const scenarios = scenarioScore(plugins);
  if (failed + errors + broken + scenarios.failed > 0) return 'failed';
  return passed > 0 && unproven + scenarios.untested + scenarios.leftOut === 0 ? 'passed' : 'unproven';
}

export function headline(plugins: readonly MatrixPlugin[]): string {
  const { errors, broken, unproven, unseen } = faultsOf(plugins);
  const wasNot = (amount: number) => (amount === 1 ? 'was not' : 'were not');
  return [
    errors > 0 && 'The source has errors.',
    broken > 0 && `${count(broken, 'server')} ${broken === 1 ? 'fails on its' : 'fail on their'} own.`,
    unproven > 0 && `${count(unproven, 'server')} ${wasNot(unproven)} seen to run.`,
    scenariosText(plugins),
    clientsText(plugins),
    unseen > 0 && `${count(unseen, 'part')} ${wasNot(unseen)} observed in some client.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function scenariosText(plugins: readonly MatrixPlugin[]): string {
  const { passed, failed, untested, leftOut } = scenarioScore(plugins);
  const hadClient = plugins.some(({ clients }) => clients.some(wasRun));
  const amounts = Object.entries({
    failed,
    passed,
    [hadClient ? 'untested in some client' : 'untested']: untested,
    'left out by --scenario': leftOut,
  }).filter(([, amount]) => amount > 0);
  return amounts.length > 0 ? `Scenarios: ${amounts.map(([fate, amount]) => `${amount} ${fate}`).join(', ')}.` : '';
}

function clientsText(plugins: readonly MatrixPlugin[]): string {
  const [native, { passed, failed, tested }] = [scoreOf(plugins, 'native'), scoreOf(plugins, 'plugport')];
  if (tested === 0) return 'No client was tested.';
  const clients = count(tested, 'tested client');
  if (passed + failed === 0) return `Unproven in ${clients}.`;
  // No scenario is played natively, so a native pass beside a failed one would blame the bundle.
  const isComparable = native.tested > 0 && scenarioScore(plugins).failed === 0;
  return `Passes in ${passed} of ${clients} through plugport${isComparable ? `, and in ${native.passed} natively` : ''}.`;
}
