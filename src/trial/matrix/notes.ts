import { groupBy, unique } from '../../base/lists.js';
import { quote, sample } from '../../base/text/words.js';
import { FIRED } from '../turn/judge-hook.js';
import {
  type ClientRun,
  type MatrixPlugin,
  NOT_CHOSEN,
  type PartResult,
  type Result,
  ROUTES,
  type Route,
} from './file.js';
import { clientTitle, resultsOf, wasRun } from './grid.js';

export interface Note {
  /** The clients and routes that it holds for. */
  where: string;
  /** The parts, such as `server db`. */
  subject: string;
  what: Result | 'limited';
  detail: string;
}

const MOST_NAMED = 3;

/** What a reader needs beyond the table: each failure, gap and limit once. */
export function notesOf(plugin: MatrixPlugin): Note[] {
  const notes = plugin.clients.filter(wasRun).flatMap((client) => {
    const label = clientTitle(plugin, client);
    return ROUTES.flatMap((route) =>
      resultsOf(client, route).flatMap((entry): Note[] => {
        const about = { where: `${label}, ${route}`, subject: `${entry.kind} ${entry.name}` };
        const news = isNews(plugin, route, entry) ? [{ ...about, what: entry.result, detail: entry.detail }] : [];
        return entry.limit ? [...news, { ...about, what: 'limited', detail: entry.limit }] : news;
      }),
    );
  });
  return [...groupBy(notes, ({ where, what, detail }) => [where, what, detail].join('\0')).values()].map((alike) => {
    const parts = [...new Set(alike.map(({ subject }) => subject))];
    const more = parts.length - MOST_NAMED;
    return { ...alike[0], subject: parts.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '') };
  });
}

/** What a server's own result already explains is not repeated for every client. */
function isNews({ servers }: MatrixPlugin, route: Route, { kind, name, result, detail }: PartResult): boolean {
  const hadAlone = (outcome: Result) =>
    kind === 'server' && servers.some((server) => server.name === name && server.result === outcome);
  if (result === 'failed') return !hadAlone('failed');
  if (result === 'ran') return kind === 'hook' && detail !== FIRED;
  if (route === 'native' || detail === NOT_CHOSEN.scenario) return false;
  return result === 'unsupported' || (!hadAlone('untested') && (result === 'untested' || kind === 'server'));
}

/** Why each client was not run, with the clients that share a reason together. */
export function absences({ clients }: MatrixPlugin): string[] {
  const reasonOf = (client: ClientRun) =>
    resultsOf(client, 'plugport').find(({ result }) => result === 'untested')?.detail;
  const absent = clients.filter((client) => !wasRun(client) && reasonOf(client));
  return [...groupBy(absent, reasonOf)].map(([why, alike]) => `${alike.map(({ label }) => label).join(', ')}: ${why}`);
}

/** Names the scenarios that nothing played, since no client was run. */
export function needingClients({ scenarios = [], clients }: MatrixPlugin): string {
  const names = unique(scenarios.filter(({ result }) => result === 'unsupported').map(({ name }) => quote(name)));
  return names.length > 0 && !clients.some(wasRun) ? `Only a client can play ${sample(names)}.` : '';
}
