import type { ClientRun, ComponentResult, Conditions, MatrixPlugin, Result, Route } from './file.js';
import { ROUTES } from './file.js';

export interface Component {
  kind: string;
  name: string;
}

const SYMBOLS: Record<Result, string> = { ran: '✓', loaded: '✓', failed: '✗', unsupported: '–', untested: '?' };
const WORST_FIRST: readonly Result[] = ['failed', 'untested', 'unsupported', 'loaded', 'ran'];

export const MEANINGS: Record<Result, string> = {
  ran: 'the server listed its tools, or the hook fired',
  loaded: 'the client listed it',
  failed: 'it did not load or start',
  unsupported: 'the client has no place for it',
  untested: 'nothing was observed',
};

export const ROUTES_EXPLAINED =
  'Native is the untouched portable package; plugport is the bundle built for the client.';

export const resultText = (result: Result) => `${SYMBOLS[result]} ${result}`;

export const resultsOf = (client: ClientRun, route: Route) => client.routes[route].results;

export const wasRun = ({ version }: ClientRun) => version !== undefined;

export const systemOf = ({ os, arch }: Conditions) => `${os} ${arch}`;

export function kindsOf({ clients }: MatrixPlugin): string[] {
  return [...new Set(clients.flatMap((client) => resultsOf(client, 'plugport').map(({ kind }) => kind)))];
}

/** Several results in a few words, the worst first: `✓ ran`, or `✗ 1 failed, 2 ran`. */
export function summarize(results: readonly ComponentResult[]): { worst?: Result; text: string } {
  const amountOf = (wanted: Result) => results.filter(({ result }) => result === wanted).length;
  const present = WORST_FIRST.filter(amountOf);
  const [worst] = present;
  if (!worst) return { text: '' };
  const counted = present.map((result) => `${amountOf(result)} ${result}`).join(', ');
  const text = results.length === 1 ? resultText(worst) : `${SYMBOLS[worst]} ${counted}`;
  const expected = WORST_FIRST.find((each) => results.some((result) => result.expected === each));
  const isForecast = expected && results.every((result) => result.expected);
  return { worst, text: isForecast ? `${text} (expected: ${expected})` : text };
}

/** One cell for each kind of component and route. */
export function summaryCells(plugin: MatrixPlugin, client: ClientRun) {
  return kindsOf(plugin).flatMap((kind) =>
    ROUTES.map((route) => summarize(resultsOf(client, route).filter((result) => result.kind === kind))),
  );
}

/** The version, with the harness and the system where they tell runs apart. */
export function versionText(plugin: MatrixPlugin, client: ClientRun): string {
  const systems = new Set(plugin.clients.filter(wasRun).map(({ conditions }) => systemOf(conditions)));
  const notes = [client.harness, wasRun(client) && systems.size > 1 && systemOf(client.conditions)].filter(Boolean);
  return `${client.version ?? 'not run'}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`;
}

/** One sentence for each set of conditions under which the plugin was run. */
export function conditionsText({ servers, clients }: MatrixPlugin): string[] {
  const sentences = [...servers, ...clients].map(({ conditions }) => {
    const isolation = conditions.isolation === 'bubblewrap' ? 'under bubblewrap' : 'in a scratch home only';
    const network = conditions.network ? 'with network' : 'without network';
    const tested = `Tested by plugport ${conditions.plugport} on ${conditions.date.slice(0, 10)}`;
    return `${tested}, ${systemOf(conditions)}, ${isolation}, ${network}.`;
  });
  return [...new Set(sentences)];
}

export interface Note {
  /** The client and route, or the server on its own. */
  where: string;
  /** A result, or `limited`. */
  what: string;
  components: string[];
  detail: string;
}

/** What a reader needs beyond the table: each failure, gap and limit once, with the components that it concerns. */
export function notesOf(plugin: MatrixPlugin): Note[] {
  const notes = new Map<string, Note>();
  const add = (where: string, what: string, { kind, name }: Component, detail: string) => {
    const key = JSON.stringify([where, what, detail]);
    const components = new Set([...(notes.get(key)?.components ?? []), `${kind} ${name}`]);
    notes.set(key, { where, what, detail, components: [...components] });
  };
  for (const { name, result, detail } of plugin.servers) {
    if (result !== 'ran') add('On its own', result, { kind: 'server', name }, detail);
  }
  for (const client of plugin.clients.filter(wasRun)) {
    const isRepeated = plugin.clients.some((other) => other !== client && other.target === client.target);
    const label = isRepeated ? `${client.label} ${versionText(plugin, client)}` : client.label;
    for (const route of ROUTES) {
      for (const entry of resultsOf(client, route)) {
        const worked = entry.result === 'ran' || (entry.result === 'loaded' && entry.kind !== 'server');
        const isNews = route === 'plugport' || entry.result === 'failed';
        if (!worked && isNews) add(`${label}, ${route}`, entry.result, entry, entry.detail);
        if (entry.limit) add(`${label}, ${route}`, 'limited', entry, entry.limit);
      }
    }
  }
  return [...notes.values()];
}

const MOST_NAMED = 3;

export function subjectOf({ components }: Note): string {
  const more = components.length - MOST_NAMED;
  return components.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
