import { groupBy } from '../../base/lists.js';
import { compareText, quote } from '../../base/text/words.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import type { ClientRun, Matrix, MatrixPlugin, ServerRun } from './file.js';
import { shortDigest, systemOf, wasRun } from './grid.js';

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
    return {
      ...(all.at(-1) ?? first.plugin),
      errors: Math.max(...all.map(({ errors = 0 }) => errors)) || undefined,
      servers: distinct(servers, ({ result }) => result !== 'untested'),
      clients: distinct(clients, wasRun).sort((a, b) => rank(a) - rank(b)),
    };
  });
  return { formatVersion: 1, plugins };
}

/** The latest run of each subject, version and system. One that observed nothing stays only if no other did. */
function distinct<Run extends ServerRun | ClientRun>(runs: readonly Run[], observed: (run: Run) => boolean): Run[] {
  const subjectOf = (run: ServerRun | ClientRun) => ('target' in run ? run.target : run.name);
  const versionOf = (run: ServerRun | ClientRun) => ('target' in run ? run.version : '');
  const seen = new Set(runs.filter(observed).map(subjectOf));
  const keyOf = (run: Run) =>
    [subjectOf(run), ...(observed(run) ? [versionOf(run), systemOf(run.conditions)] : [])].join('\0');
  const oldestFirst = runs
    .filter((run) => observed(run) || !seen.has(subjectOf(run)))
    .sort((a, b) => compareText(a.conditions.date, b.conditions.date));
  return [...new Map(oldestFirst.map((run) => [keyOf(run), run]))]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, run]) => run);
}
