import type { MatrixPlugin, PartResult, Result, Route } from './file.js';
import { ROUTES } from './file.js';
import { resultsOf, versionText, wasRun } from './grid.js';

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
  const notes = new Map<string, Omit<Note, 'subject'> & { parts: Set<string> }>();
  const add = (where: string, what: Note['what'], { kind, name }: PartResult, detail: string) => {
    const key = JSON.stringify([where, what, detail]);
    const note = notes.get(key) ?? { where, what, detail, parts: new Set() };
    notes.set(key, note);
    note.parts.add(`${kind} ${name}`);
  };
  for (const client of plugin.clients.filter(wasRun)) {
    const isRepeated = plugin.clients.some((other) => other !== client && other.target === client.target);
    const label = isRepeated ? `${client.label} ${versionText(plugin, client, false)}` : client.label;
    for (const route of ROUTES) {
      for (const entry of resultsOf(client, route)) {
        if (isNews(plugin, route, entry)) add(`${label}, ${route}`, entry.result, entry, entry.detail);
        if (entry.limit) add(`${label}, ${route}`, 'limited', entry, entry.limit);
      }
    }
  }
  return [...notes.values()].map(({ parts, ...note }) => {
    const more = parts.size - MOST_NAMED;
    return {
      ...note,
      subject: [...parts].slice(0, MOST_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : ''),
    };
  });
}

/** What a server's own result already explains is not repeated for every client. */
function isNews({ servers }: MatrixPlugin, route: Route, { kind, name, result }: PartResult): boolean {
  const hadAlone = (outcome: Result) =>
    kind === 'server' && servers.some((server) => server.name === name && server.result === outcome);
  if (result === 'failed') return !hadAlone('failed');
  if (route === 'native' || result === 'ran') return false;
  return result === 'unsupported' || (!hadAlone('untested') && (result === 'untested' || kind === 'server'));
}

/** Why each client was not run, with the clients that share a reason together. */
export function absences({ clients }: MatrixPlugin): string[] {
  const labels = new Map<string, string[]>();
  for (const client of clients.filter((each) => !wasRun(each))) {
    const why = resultsOf(client, 'plugport').find(({ result }) => result === 'untested')?.detail;
    if (why) labels.set(why, [...(labels.get(why) ?? []), client.label]);
  }
  return [...labels].map(([why, named]) => `${named.join(', ')}: ${why}`);
}
