import { compareText, quote } from '../../base/text/words.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import type { ClientRun, Conditions, Matrix, MatrixPlugin } from './file.js';
import { shortDigest, systemOf, wasRun } from './grid.js';

/** Joins the runs of parallel jobs and of several systems. `order` lists the targets as reports give them. */
export function mergeMatrices(sources: readonly { path: string; matrix: Matrix }[], order: readonly string[]): Matrix {
  const byName = new Map<string, { path: string; plugin: MatrixPlugin }>();
  for (const { path, matrix } of sources) {
    for (const plugin of matrix.plugins) {
      const first = byName.get(plugin.name) ?? { path, plugin: { ...plugin, servers: [], clients: [] } };
      const { digest, errors = 0, servers, clients } = first.plugin;
      if (digest !== plugin.digest) {
        const digests = `${shortDigest(digest)} and ${shortDigest(plugin.digest)}`;
        throw new PlugportError(
          'matrix-mismatch',
          `${first.path} and ${path} tested different contents of ${quote(plugin.name)}: ${digests}.`,
        );
      }
      byName.set(plugin.name, {
        ...first,
        plugin: {
          ...plugin,
          errors: Math.max(errors, plugin.errors ?? 0) || undefined,
          servers: [...servers, ...plugin.servers],
          clients: [...clients, ...plugin.clients],
        },
      });
    }
  }
  const rank = ({ target }: ClientRun) => (order.includes(target) ? order.indexOf(target) : order.length);
  const plugins = [...byName.values()].map(({ plugin }) => ({
    ...plugin,
    servers: distinct(
      plugin.servers,
      ({ name }) => name,
      () => '',
      ({ result }) => result !== 'untested',
    ),
    clients: distinct(
      plugin.clients,
      ({ target }) => target,
      ({ version }) => version,
      wasRun,
    ).sort((a, b) => rank(a) - rank(b)),
  }));
  return { formatVersion: 1, plugins };
}

/** The latest run of each subject, version and system. One that observed nothing stays only if no other did. */
function distinct<Run extends { conditions: Conditions }>(
  runs: readonly Run[],
  subjectOf: (run: Run) => string,
  versionOf: (run: Run) => string | undefined,
  observed: (run: Run) => boolean,
): Run[] {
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
