import { isAbsolute, posix } from 'node:path';
import { printable } from '../../base/text/printable.js';
import { count, sentenceList } from '../../base/text/words.js';
import type { PluginReport, Report } from '../../emit/report.js';
import type { InstalledPlugin, InstalledTarget, InstallReport } from '../../install/report.js';
import { type Diagnostic, fails } from '../../model/diagnostics/diagnostic.js';
import { renderConfinement } from './confinement.js';
import { renderDiagnosticList } from './diagnostics.js';
import { renderDiff } from './diff.js';
import { factsAmong } from './facts.js';
import { lossDetails } from './ledger.js';
import { titleOf } from './names.js';
import { renderPlan } from './plan.js';
import { blocks, color, homely, mark, shownPath, table } from './terminal.js';

const STATUS_COLORS = {
  installed: color.green,
  placed: color.cyan,
  manual: color.yellow,
  failed: color.red,
  planned: color.dim,
  removed: color.green,
};
const VERBS: Record<string, string> = {
  install: 'Installed',
  update: 'Updated',
  rollback: 'Rolled back',
  sync: 'Installed',
};

export function statusCell({ status, enabled }: { status: InstalledTarget['status']; enabled?: boolean }): string {
  return STATUS_COLORS[status](status) + (enabled === false && status !== 'removed' ? color.dim(', disabled') : '');
}

/** A finding about a client has no place in the plugin's folder. */
export function renderFindings(
  { diagnostics, plugins }: Report<Pick<PluginReport, 'path' | 'diagnostics'>>,
  keep: (found: Diagnostic) => boolean = () => true,
): string {
  const located = plugins.flatMap(({ path, diagnostics }) =>
    diagnostics.map((found) => (found.file === undefined ? found : { ...found, path: posix.join(path, found.file) })),
  );
  const isNamed = ({ path, message }: Diagnostic) => path !== undefined && message.includes(path) && isAbsolute(path);
  const kept = [...diagnostics, ...located].filter(keep);
  return renderDiagnosticList(kept.map((found) => (isNamed(found) ? { ...found, path: undefined } : found)));
}

const changedIn = ({ targets }: InstalledPlugin) => Object.entries(targets).filter(([, { changed }]) => changed);

/** A new version of a plugin that is in the lock file, and not installed. */
const isOnlyLocked = ({ targets, diff, diagnostics }: InstalledPlugin) =>
  diff !== undefined &&
  Object.keys(targets).length === 0 &&
  !diagnostics.some(({ code }) => code === 'policy-violation');

/** What will run, what it reaches and needs, and which files change. */
export function renderConsent(report: InstallReport, { patches = false } = {}): string {
  return blocks(
    ...report.plugins
      .filter((plugin) => changedIn(plugin).length > 0 || isOnlyLocked(plugin))
      .map((plugin) => pluginPlan(plugin, patches)),
    renderFindings(report),
  );
}

function pluginPlan(plugin: InstalledPlugin, patches: boolean): string {
  const { plan, diff } = plugin;
  const targets = changedIn(plugin);
  const rows = targets.flatMap(([id, { files }]) =>
    (files.length > 0 ? files : ['']).map((file, index) => [
      index === 0 ? id : '',
      file ? homely(file) : color.dim('none; you install it by hand'),
    ]),
  );
  return blocks(
    diff
      ? renderDiff({ ...diff, bump: 'none' }, { patches })
      : plan
        ? renderPlan(plan, { brief: true })
        : color.bold(`${titleOf(plugin)} is to be removed`),
    renderConfinement(Object.fromEntries(targets)),
    rows.length > 0 && table(['Target', 'Files that change'], rows),
    lossDetails(new Map(targets.map(([id, { ledger = [] }]) => [id, ledger])), { whole: true }),
  );
}

function notesOf({ targets }: InstalledPlugin): string {
  const hasSteps = ({ status, notes }: InstalledTarget) => status === 'manual' && notes.length > 1;
  const entries = Object.entries(targets);
  const notes = entries.flatMap(([target, each]) =>
    hasSteps(each) ? [] : each.notes.map((text) => ({ target, text, name: '', topic: '' })),
  );
  return [
    ...factsAmong(notes).map(({ targets, text }) => `${targets.join(', ')}: ${homely(text)}`),
    ...entries.flatMap(([id, each]) =>
      hasSteps(each) ? [`${id}:`, ...each.notes.map((step, index) => `  ${index + 1}. ${homely(step)}`)] : [],
    ),
  ].join('\n');
}

export function renderDryRun(report: InstallReport): string {
  const amount = report.plugins.flatMap(changedIn).length + report.plugins.filter(isOnlyLocked).length;
  const widens =
    report.plugins.some(({ diff }) => diff?.widens) && report.command !== 'rollback'
      ? ', and it widens what a plugin can do'
      : '';
  const verdict =
    amount > 0
      ? `Nothing was changed. The plan has ${count(amount, 'change')}${widens}`
      : report.ok
        ? 'There is nothing to change'
        : 'Nothing can be changed';
  return blocks(
    renderConsent(report, { patches: true }),
    ...report.plugins.map(notesOf),
    `${mark(report.ok)} ${verdict}`,
  );
}

export function renderResult(report: InstallReport, isNews?: (found: Diagnostic) => boolean): string {
  const { command, lock } = report;
  const isNoteworthy = (plugin: InstalledPlugin) =>
    fails(plugin.diagnostics) || (command === 'sync' ? changedIn(plugin) : Object.keys(plugin.targets)).length > 0;
  const plugins = lock ? report.plugins.filter(isNoteworthy) : report.plugins;
  if (plugins.length === 0 && report.ok && !lock)
    return blocks(renderFindings(report), 'plugport has installed no plugins here.');
  const results = plugins.map((plugin) => {
    const targets = Object.entries(plugin.targets).filter(([, { status }]) => status !== 'planned');
    const isQuiet = targets.every(([, { changed, status }]) => !changed && status !== 'failed' && status !== 'manual');
    const rows = targets.map(([id, target]) => [
      id,
      statusCell(target) + (target.changed || target.status === 'failed' ? '' : color.dim(', unchanged')),
    ]);
    const notes = notesOf({ ...plugin, targets: Object.fromEntries(targets) });
    return blocks(!isQuiet && table(['Target', 'Status'], rows), notes, verdictOn(command, plugin));
  });
  return blocks(
    renderFindings(report, isNews),
    ...results,
    plugins.length === 0 && !report.ok && !lock?.saved.length
      ? `${mark(false)} Nothing was changed`
      : lockVerdict(report),
  );
}

function lockVerdict({ command, lock, ok }: InstallReport): string | undefined {
  if (!lock) return undefined;
  const file = shownPath(lock.path);
  if (command === 'sync') return `${mark(ok)} This machine ${ok ? 'matches' : 'does not match'} ${file}`;
  return `${mark(true)} ${lock.saved.length > 0 ? `Saved the change to ${sentenceList(lock.saved)} in ${file}` : `${file} is up to date`}`;
}

function verdictOn(command: string, plugin: InstalledPlugin): string {
  const targets = Object.values(plugin.targets);
  const having = (...statuses: string[]) =>
    targets.filter(({ status, changed }) => changed && statuses.includes(status)).length;
  const [confirmed, removed, placed, manual] = [
    having('installed'),
    having('removed'),
    having('placed'),
    having('manual'),
  ];
  const done = confirmed + removed + placed;
  const failed = targets.filter(({ status }) => status === 'failed').length;
  const ok = !plugin.rejected && !fails(plugin.diagnostics);
  const title = titleOf(plugin);
  const subject = command === 'rollback' && plugin.version ? `${plugin.name} to ${printable(plugin.version)}` : title;
  const idle = manual > 0 ? `${title} is ready` : ok ? `${title} is up to date` : `Nothing was changed for ${title}`;
  const clauses = [
    done === 0 && idle,
    confirmed > 0 && `${VERBS[command]} ${subject} in ${count(confirmed, 'client')}`,
    removed > 0 && `${confirmed > 0 ? 'removed it' : `Removed ${title}`} from ${count(removed, 'client')}`,
    placed > 0 &&
      `${confirmed > 0 ? 'placed it' : `Placed ${title}`} in ${count(placed, 'client')} with no listing to confirm it`,
    manual > 0 && `${manual} to do by hand`,
    failed > 0 && `${failed} failed`,
  ];
  return `${mark(ok)} ${clauses.filter(Boolean).join('; ')}${done > 0 ? '. Restart open sessions to see it.' : ''}`;
}
