import { groupBy } from '../text/group-by.js';
import { count } from '../text/words.js';
import type { MatrixPlugin, Result, Route } from './file.js';
import { resultsOf, wasRun } from './grid.js';

const OBSERVED: readonly Result[] = ['ran', 'loaded', 'failed'];

/** How many targets were run, and how many of them loaded the plugin with no failure. */
export interface Score {
  tested: number;
  passed: number;
  failed: number;
}

export function scoreOf(plugins: readonly MatrixPlugin[], route: Route): Score {
  const standings = standingsOf(plugins, route);
  const failed = standings.filter(({ hasFailure }) => hasFailure).length;
  return { tested: standings.length, passed: standings.length - failed, failed };
}

/** Each target in which something was observed, over all its versions and systems. */
export function standingsOf(plugins: readonly MatrixPlugin[], route: Route): { label: string; hasFailure: boolean }[] {
  const runs = plugins.flatMap(({ clients }) => clients).filter(wasRun);
  return [...groupBy(runs, ({ target }) => target).values()].flatMap((ofTarget) => {
    const results = new Set(ofTarget.flatMap((client) => resultsOf(client, route)).map(({ result }) => result));
    const isObserved = OBSERVED.some((result) => results.has(result));
    return isObserved ? [{ label: ofTarget[0].label, hasFailure: results.has('failed') }] : [];
  });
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
