import { groupBy, unique } from '../../base/lists.js';
import { quote, sample, sentenceList } from '../../base/text/words.js';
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

interface Found extends Omit<Note, 'where'> {
  client: string;
  route: Route;
  gist: string;
}

const MOST_NAMED = 3;

/** What a reader needs beyond the table: each failure, gap and limit once. */
export function notesOf(plugin: MatrixPlugin): Note[] {
  const found = plugin.clients.filter(wasRun).flatMap((client) =>
    ROUTES.flatMap((route) =>
      resultsOf(client, route).flatMap((entry): Found[] => {
        const about = { client: clientTitle(plugin, client), route, subject: `${entry.kind} ${entry.name}` };
        // Each client has a transcript of its own, which does not make the same failure another.
        const gist = entry.detail.replace(entry.transcript ?? '', '');
        const news = isNews(plugin, route, entry) ? [{ ...about, what: entry.result, detail: entry.detail, gist }] : [];
        return entry.limit ? [...news, { ...about, what: 'limited', detail: entry.limit, gist: entry.limit }] : news;
      }),
    ),
  );
  const ofClients = alike(found, 'client').map((group) => {
    const parts = unique(group.map(({ subject }) => subject));
    const more = parts.length - MOST_NAMED;
    return { ...group[0], subject: parts.slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '') };
  });
  return alike(ofClients, 'subject').map((group) => {
    const [{ route, subject, what, detail }] = group;
    return { where: `${sentenceList(group.map(({ client }) => client))}, ${route}`, subject, what, detail };
  });
}

function alike(found: readonly Found[], same: 'client' | 'subject') {
  return [...groupBy(found, (each) => [each[same], each.route, each.what, each.gist].join('\0')).values()];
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
