import { printable } from '../../base/text/printable.js';
import { count } from '../../base/text/words.js';
import { check } from '../../commands/check.js';
import type { Report } from '../../emit/report.js';
import type { Run } from '../command.js';
import { allDiagnostics, renderDiagnostics, tally } from '../render/diagnostics.js';
import { renderAnnotations } from '../render/github.js';
import { subjectOf } from '../render/names.js';
import { renderSarif } from '../render/sarif.js';
import { blocks, mark } from '../render/terminal.js';

export const run: Run<'check'> = async (adapters, options) => {
  const report = await check(adapters, options);
  const render = () => {
    if (options.format === 'sarif') return renderSarif(allDiagnostics(report));
    if (options.format === 'github') return renderAnnotations(allDiagnostics(report));
    return blocks(renderDiagnostics(report), verdict(report));
  };
  return { report, render };
};

function verdict(report: Report): string {
  const { plugins, ok } = report;
  const total = (kind: 'skills' | 'servers') => plugins.reduce((sum, plugin) => sum + plugin[kind].length, 0);
  const subject = subjectOf(plugins, ({ name }) => printable(name));
  const contents = plugins.every(({ rejected }) => rejected)
    ? 'rejected'
    : `${count(total('skills'), 'skill')}, ${count(total('servers'), 'server')}`;
  return `${mark(ok)} ${subject}: ${contents}; ${tally(report) || 'no problems'}`;
}
