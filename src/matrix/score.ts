import { count } from '../text/words.js';
import type { MatrixPlugin, Result, Route } from './file.js';
import { resultsOf, wasRun } from './grid.js';

/** How many targets were run, and how many of them loaded the plugin with no failure. */
export interface Score {
  tested: number;
  passed: number;
  failed: number;
}

export function scoreOf(plugins: readonly MatrixPlugin[], route: Route): Score {
  const results = new Map<string, Result[]>();
  for (const client of plugins.flatMap(({ clients }) => clients).filter(wasRun)) {
    results.set(client.target, [
      ...(results.get(client.target) ?? []),
      ...resultsOf(client, route).map(({ result }) => result),
    ]);
  }
  const failed = [...results.values()].filter((each) => each.includes('failed')).length;
  const passed = [...results.values()].filter(
    (each) => !each.includes('failed') && (each.includes('ran') || each.includes('loaded')),
  ).length;
  return { tested: passed + failed, passed, failed };
}

export function brokenServers(plugins: readonly MatrixPlugin[]): number {
  return plugins.reduce(
    (sum, { servers }) =>
      sum + new Set(servers.filter(({ result }) => result === 'failed').map(({ name }) => name)).size,
    0,
  );
}

/** A native failure is a finding about the client, so it does not count. */
export function passes(plugins: readonly MatrixPlugin[]): boolean {
  return scoreOf(plugins, 'plugport').failed === 0 && brokenServers(plugins) === 0;
}

export function headline(plugins: readonly MatrixPlugin[]): string {
  const [native, { passed, tested }] = [scoreOf(plugins, 'native'), scoreOf(plugins, 'plugport')];
  const broken = brokenServers(plugins);
  const natively = native.tested > 0 ? `, and in ${native.passed} natively` : '';
  const clients =
    tested === 0
      ? 'No client was tested.'
      : `Passes in ${passed} of ${count(tested, 'tested client')} through plugport${natively}.`;
  return broken === 0
    ? clients
    : `${count(broken, 'server')} ${broken === 1 ? 'fails on its' : 'fail on their'} own. ${clients}`;
}
