import { groupBy, missingFrom } from '../../base/lists.js';
import { unlessEmpty } from '../../base/text/json.js';
import { compareText, quote } from '../../base/text/words.js';
import { shortDigest } from '../../base/tree/digest.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import {
  type ClientRun,
  type Matrix,
  type MatrixPlugin,
  NOT_CHOSEN,
  type PartResult,
  type Route,
  type ScenarioRun,
  type ServerRun,
} from './file.js';
import { resultsOf, systemOf, wasRun } from './grid.js';
import { namesOf } from './score.js';

/** Joins the runs of parallel jobs and of several systems. `order` lists the targets as reports give them. */
export function mergeMatrices(sources: readonly { path: string; matrix: Matrix }[], order: readonly string[]): Matrix {
  const rank = ({ target }: ClientRun) => (order.includes(target) ? order.indexOf(target) : order.length);
  const tests = sources.flatMap(({ path, matrix }) => matrix.plugins.map((plugin) => ({ path, plugin })));
  const plugins = [...groupBy(tests, ({ plugin }) => plugin.name)].map(([name, ofPlugin]): MatrixPlugin => {
    const [first] = ofPlugin;
    const other = ofPlugin.find(({ plugin }) => plugin.digest !== first.plugin.digest);
    if (other) {
      const digests = `${shortDigest(first.plugin.digest)} and ${shortDigest(other.plugin.digest)}`;
      const message = `${first.path} and ${other.path} tested different contents of ${quote(name)}: ${digests}.`;
      throw new PlugportError('matrix-mismatch', message);
    }
    const all = ofPlugin.map(({ plugin }) => plugin);
    const [servers, clients] = [all.flatMap((each) => each.servers), all.flatMap((each) => each.clients)];
    const scenarios = all.flatMap((each) => each.scenarios ?? []);
    return {
      ...(all.at(-1) ?? first.plugin),
      errors: Math.max(...all.map(({ errors = 0 }) => errors)) || undefined,
      servers: distinct(servers, ({ result }) => result !== 'untested'),
      scenarios: unlessEmpty(distinct(scenarios, ({ result }) => result !== 'untested')),
      clients: distinct(clients, wasRun, withWhatItLeftOut)
        .map((client) => withEveryScenario(client, namesOf(scenarios)))
        .sort((a, b) => rank(a) - rank(b)),
    };
  });
  return { formatVersion: 1, plugins };
}

/** A run that left out scenarios, the native route or the context keeps those of the run before it. */
function withWhatItLeftOut(earlier: ClientRun, later: ClientRun): ClientRun {
  const completed = (route: Route) => ({
    results: resultsOf(later, route).map((entry) => {
      const isSame = ({ kind, name }: PartResult) => kind === entry.kind && name === entry.name;
      return (Object.values(NOT_CHOSEN).includes(entry.detail) && resultsOf(earlier, route).find(isSame)) || entry;
    }),
  });
  const routes = { native: completed('native'), plugport: completed('plugport') };
  return { ...later, routes, context: later.context ?? earlier.context };
}

/** Scenarios are no part of the digest, so a run may be from before some were written. */
function withEveryScenario(client: ClientRun, names: readonly string[]): ClientRun {
  const results = resultsOf(client, 'plugport');
  const added = missingFrom(namesOf(results.filter(({ kind }) => kind === 'scenario')), names).map(
    (name): PartResult => ({ kind: 'scenario', name, result: 'untested', detail: 'That run did not have it.' }),
  );
  return { ...client, routes: { ...client.routes, plugport: { results: [...results, ...added] } } };
}

type StoredRun = ServerRun | ScenarioRun | ClientRun;

/** The latest run of each subject, version and system. One that observed nothing stays only if no other did. */
function distinct<Run extends StoredRun>(
  runs: readonly Run[],
  observed: (run: Run) => boolean,
  join = (_earlier: Run, later: Run) => later,
): Run[] {
  const subjectOf = (run: StoredRun) => ('target' in run ? run.target : run.name);
  const versionOf = (run: StoredRun) => ('target' in run ? run.version : '');
  const seen = new Set(runs.filter(observed).map(subjectOf));
  const keyOf = (run: Run) =>
    [subjectOf(run), ...(observed(run) ? [versionOf(run), systemOf(run.conditions)] : [])].join('\0');
  const oldestFirst = runs
    .filter((run) => observed(run) || !seen.has(subjectOf(run)))
    .sort((a, b) => compareText(a.conditions.date, b.conditions.date));
  return [...groupBy(oldestFirst, keyOf)].sort(([a], [b]) => compareText(a, b)).map(([, alike]) => alike.reduce(join));
}
