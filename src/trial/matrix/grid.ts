import { chunks } from '../../base/lists.js';
import {
  type ClientRun,
  type Conditions,
  type MatrixPlugin,
  NOT_CHOSEN,
  type PartResult,
  type Result,
  ROUTES,
  type Route,
  type ServerRun,
} from './file.js';

export interface Summary {
  /** Decides the symbol and the colour. */
  worst?: Result;
  text: string;
}

export const SYMBOLS: Record<Result, string> = { ran: '✓', loaded: '✓', failed: '✗', unsupported: '–', untested: '?' };
const WORST_FIRST: readonly Result[] = ['failed', 'untested', 'unsupported', 'loaded', 'ran'];

export const MEANINGS: Record<Result, string> = {
  ran: "the server listed its tools, the hook ran to its end, or the scenario's expectations held",
  loaded: 'the client listed it, which for a server is no pass',
  failed: 'it did not load, start or finish, or an expectation did not hold',
  unsupported: 'the client has no place for it',
  untested: 'nothing was observed',
};

export const ROUTES_EXPLAINED =
  'Native is the untouched portable package; plugport is the bundle built for the client.';

export const resultsOf = (client: ClientRun, route: Route) => client.routes[route].results;

export const wasRun = ({ version }: ClientRun) => version !== undefined;

export const systemOf = ({ os, arch }: Conditions) => `${os} ${arch}`;

export function kindsOf({ clients }: MatrixPlugin): string[] {
  return [...new Set(clients.flatMap((client) => resultsOf(client, 'plugport').map(({ kind }) => kind)))];
}

/** A server that the client only listed is as much in doubt as one that it never saw. */
export function isInDoubt({ kind, result }: PartResult): boolean {
  return result === 'untested' || (kind === 'server' && result === 'loaded');
}

/** Several results in a few words, the worst first: `✓ ran`, or `✗ 1 failed, 2 ran`. */
export function summarize(results: readonly PartResult[]): Summary {
  const amountOf = (wanted: Result) => results.filter(({ result }) => result === wanted).length;
  const present = WORST_FIRST.filter(amountOf);
  const [first] = present;
  if (!first) return { text: '' };
  const worst = first !== 'failed' && results.some(isInDoubt) ? 'untested' : first;
  const counted = present.map((result) => `${amountOf(result)} ${result}`).join(', ');
  const text = `${SYMBOLS[worst]} ${results.length === 1 ? first : counted}`;
  const expected = WORST_FIRST.find((each) => results.some((result) => result.expected === each));
  const expecting = results.filter((result) => result.expected === expected).length;
  const notes = [
    expected && `expect ${expecting < results.length ? `${expecting} ` : ''}${expected}`,
    results.some(({ limit }) => limit) && 'limited',
  ].filter(Boolean);
  return { worst, text: notes.length > 0 ? `${text} (${notes.join(', ')})` : text };
}

export const kindTitle = (kind: string) =>
  kind === 'lsp' ? 'Language servers' : `${kind.charAt(0).toUpperCase()}${kind.slice(1)}s`;

const COLUMNS_PER_TABLE = 4;

/** The routes that the reports have columns for. */
export function routesOf({ clients }: MatrixPlugin): readonly Route[] {
  const native = clients.flatMap((client) => resultsOf(client, 'native'));
  return native.every(({ detail }) => detail === NOT_CHOSEN.route) ? ['plugport'] : ROUTES;
}

/** The results by client, kind and route, in tables that are narrow enough for a terminal or a README. */
export function tablesOf(plugin: MatrixPlugin): { header: string[]; rows: Summary[][] }[] {
  const routes = routesOf(plugin);
  const clients = [...plugin.clients.filter(wasRun), ...plugin.clients.filter((client) => !wasRun(client))];
  const allColumns = kindsOf(plugin).flatMap((kind) =>
    routes.filter((route) => route === 'plugport' || kind !== 'scenario').map((route) => ({ kind, route })),
  );
  return chunks(allColumns, COLUMNS_PER_TABLE).map((columns) => ({
    header: ['Client', 'Version', ...columns.map(({ kind, route }) => `${kindTitle(kind)}, ${route}`)],
    rows: clients.map((client) => [
      { text: client.label },
      { text: versionText(plugin, client, false) },
      ...columns.map(({ kind, route }) => summarize(resultsOf(client, route).filter((each) => each.kind === kind))),
    ]),
  }));
}

const spansSystems = (runs: readonly { conditions: Conditions }[]) =>
  new Set(runs.map(({ conditions }) => systemOf(conditions))).size > 1;

/** Each server, and each scenario that needs no client, on its own. A name tells the system where there are several. */
export function aloneResults({ servers, scenarios = [] }: MatrixPlugin): (PartResult & Pick<ServerRun, 'tools'>)[] {
  const runs = [
    ...servers.map((run) => ({ ...run, kind: 'server' })),
    ...scenarios
      .filter(({ result, detail }) => result !== 'unsupported' && detail !== NOT_CHOSEN.scenario)
      .map((run) => ({ ...run, kind: 'scenario' })),
  ];
  return spansSystems(runs) ? runs.map((run) => ({ ...run, name: `${run.name} (${systemOf(run.conditions)})` })) : runs;
}

/** Its label, with the version where the matrix has several runs of it. */
export function clientTitle(plugin: MatrixPlugin, client: ClientRun): string {
  const isRepeated = plugin.clients.some((other) => other !== client && other.target === client.target);
  return isRepeated ? `${client.label} ${versionText(plugin, client, false)}` : client.label;
}

/** The version, with the harness and the system where they tell runs apart. */
export function versionText(plugin: MatrixPlugin, client: ClientRun, withHarness = true): string {
  const system = wasRun(client) && spansSystems(plugin.clients.filter(wasRun)) && systemOf(client.conditions);
  const notes = [withHarness && client.harness, system].filter(Boolean);
  return `${client.version ?? 'not run'}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`;
}

/** One sentence for each set of conditions under which the plugin was run. */
export function conditionsText({ servers, clients }: MatrixPlugin): string[] {
  const sentences = [...servers, ...clients].map(({ conditions }) => {
    const tested = `Tested by plugport ${conditions.plugport} on ${conditions.date.slice(0, 10)}`;
    return `${tested}, ${systemOf(conditions)}, ${isolationText(conditions)}.`;
  });
  return [...new Set([...sentences, ...harnessesOf(clients)])];
}

export const harnessesOf = (clients: readonly Pick<ClientRun, 'label' | 'harness'>[]) =>
  clients.flatMap(({ label, harness }) => (harness ? [`${label}: ${harness}.`] : []));

function isolationText({ isolation, network }: Conditions): string {
  if (isolation !== 'bubblewrap') return 'in a scratch home only';
  return `under bubblewrap, ${network ? 'with' : 'without'} network`;
}
