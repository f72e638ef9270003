import { groupBy } from '../../../base/lists.js';
import { ROUTES, type Route } from '../file.js';
import { harnessesOf } from '../grid.js';
import { markdownTable, plain } from '../markdown-text.js';
import { RULES } from './rules.js';
import type { ConformanceRun, RuleResult } from './run.js';

type FinishedRun = Exclude<ConformanceRun, { version: null }>;

const SIGNS: Record<RuleResult['result'], string> = { kept: '✓', broken: '✗', unsupported: '–' };
const MOST_NAMED = 3;
const REQUIRED = RULES.filter(({ optional }) => !optional);

export const CONFORMANCE_LEGEND =
  'Each cell is native, then through plugport. ✓ kept, ✗ broken, – optional and lacking.';

const observed = (runs: readonly ConformanceRun[]) => runs.filter((run): run is FinishedRun => run.version !== null);
const brokenIn = (run: FinishedRun, route: Route) =>
  run.routes[route].results.filter(({ result }) => result === 'broken').length;

/** Rules down, clients across. Empty when no client was run. */
export function conformanceTable(runs: readonly ConformanceRun[]): { header: string[]; rows: string[][] } | undefined {
  const clients = observed(runs);
  if (clients.length === 0) return undefined;
  const row = (title: string, cell: (run: FinishedRun, route: Route) => string | number) => [
    title,
    ...clients.map((run) => ROUTES.map((route) => cell(run, route)).join(' → ')),
  ];
  const signOf = (id: string) => (run: FinishedRun, route: Route) =>
    SIGNS[run.routes[route].results.find(({ rule }) => rule === id)?.result ?? 'broken'];
  return {
    header: ['Rule', ...clients.map(({ label }) => label)],
    rows: [
      ['Version', ...clients.map(({ version }) => version)],
      ...RULES.map(({ id, section, statement }) => row(`${statement} (§${section})`, signOf(id))),
      row(`Kept, of ${REQUIRED.length} required`, (run, route) => REQUIRED.length - brokenIn(run, route)),
    ],
  };
}

/** How each rule was broken. Rules that one client broke in one way share a line. */
export function breaches(runs: readonly ConformanceRun[]): string[] {
  return observed(runs).flatMap((run) =>
    ROUTES.flatMap((route) => {
      const broken = run.routes[route].results.filter(({ result }) => result !== 'kept');
      return [...groupBy(broken, ({ detail }) => detail)].map(([detail, alike]) => {
        const rules = RULES.filter(({ id }) => alike.some(({ rule }) => rule === id));
        const subject =
          rules.length > MOST_NAMED
            ? `${rules.length} of ${RULES.length} rules`
            : rules.map(({ statement }) => statement).join('; ');
        const isForetold = route === 'plugport' && !alike.some(({ predicted }) => predicted);
        return `${run.label}, ${route}: ${subject}. ${detail}${isForetold ? " The bundle's ledger says so." : ''}`;
      });
    }),
  );
}

export function conformanceHeadline(runs: readonly ConformanceRun[]): string {
  const clients = observed(runs);
  if (clients.length === 0) return 'No client was tested.';
  const whole = (route: Route) => clients.filter((run) => brokenIn(run, route) === 0).length;
  const fewest = (route: Route) => REQUIRED.length - Math.max(...clients.map((run) => brokenIn(run, route)));
  return [
    `Clients that keep all ${REQUIRED.length} required rules: ${whole('native')} of ${clients.length} natively, and ${whole('plugport')} through plugport.`,
    `The fewest that one keeps: ${fewest('native')} natively, and ${fewest('plugport')} through plugport.`,
  ].join(' ');
}

export function conformanceMarkdown(runs: readonly ConformanceRun[]): string {
  const grid = conformanceTable(runs);
  const details = grid && [
    markdownTable(grid.header, grid.rows),
    plain([CONFORMANCE_LEGEND, ...harnessesOf(observed(runs))].join(' ')),
    breaches(runs)
      .map((line) => `- ${plain(line)}`)
      .join('\n'),
  ];
  return `${[conformanceHeadline(runs), ...(details ?? [])].filter(Boolean).join('\n\n')}\n`;
}
