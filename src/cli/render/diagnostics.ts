import { posix } from 'node:path';
import { printable } from '../../base/text/printable.js';
import { count } from '../../base/text/words.js';
import type { PluginReport, Report } from '../../emit/report.js';
import type { Diagnostic } from '../../model/diagnostics/diagnostic.js';
import { mergedDiagnostics } from './facts.js';
import { color, mark, output, shownPath } from './terminal.js';

type WithDiagnostics = Report<Pick<PluginReport, 'path' | 'diagnostics'>>;

const COLORS = { error: color.red, warning: color.yellow, info: color.cyan };

/** Every diagnostic of a run, each with its `path` from the working folder. */
export function allDiagnostics({ diagnostics, plugins }: WithDiagnostics): Diagnostic[] {
  const located = plugins.flatMap((plugin) =>
    plugin.diagnostics.map((found) => ({ ...found, path: posix.join(plugin.path, found.file ?? '') })),
  );
  return [...diagnostics, ...located];
}

export function renderDiagnostic({ severity, code, message, hint, path, line, column, excerpt }: Diagnostic): string {
  const paint = COLORS[severity];
  const lines = [`${paint(color.bold(severity))} ${printable(message)} ${color.dim(`[${code}]`)}`];
  if (path !== undefined)
    lines.push(`  ${color.cyan([shownPath(path), line, column].filter((part) => part !== undefined).join(':'))}`);
  // The start of a file stands for all of it.
  if (excerpt !== undefined && column !== undefined && excerpt !== '{') {
    const shown = (text: string) => printable(text.replaceAll('\t', '  '));
    const gutter = ' '.repeat(String(line).length);
    lines.push(`  ${color.dim(`${line} |`)} ${shown(excerpt)}`);
    lines.push(`  ${color.dim(`${gutter} |`)} ${' '.repeat(shown(excerpt.slice(0, column - 1)).length)}${paint('^')}`);
  }
  return [...lines, ...(hint ? [`  ${color.dim('hint:')} ${printable(hint)}`] : [])].join('\n');
}

/** Each fact once, and each hint once. */
export function renderDiagnosticList(diagnostics: readonly Diagnostic[]): string {
  const given = new Set<string>();
  const isNew = (hint: string) => output.verbose || (!given.has(hint) && given.add(hint));
  return mergedDiagnostics(diagnostics)
    .map((found) => renderDiagnostic(isNew(found.hint) ? found : { ...found, hint: '' }))
    .join('\n\n');
}

export function renderDiagnostics(report: WithDiagnostics): string {
  return renderDiagnosticList(allDiagnostics(report));
}

/** Such as `2 errors, 1 warning`; empty for a clean run. */
export function tally(report: WithDiagnostics): string {
  const found = mergedDiagnostics(allDiagnostics(report));
  return (['error', 'warning'] as const)
    .map((severity) => [found.filter((item) => item.severity === severity).length, severity] as const)
    .filter(([amount]) => amount > 0)
    .map(([amount, severity]) => count(amount, severity))
    .join(', ');
}

/** The last line of a command that writes, and that `--strict` can fail without a diagnostic. */
export function verdictLine(report: WithDiagnostics, result: string): string {
  const problems = tally(report) || (report.ok ? '' : '--strict allows no lost behaviour');
  return `${mark(report.ok)} ${result}${problems && `; ${problems}`}`;
}
