import { update } from '../../commands/update.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import type { Run } from '../command.js';
import { consentOptions, installOutcome } from '../consent.js';
import { renderDiffsAsMarkdown } from '../render/diff-markdown.js';

export const run: Run<'update'> = async (adapters, options) => {
  const isMarkdown = options.format === 'markdown';
  if (isMarkdown && !options.dryRun) throw new PlugportError('usage', '--format markdown needs --dry-run.');
  const report = await update(adapters, { ...options, ...consentOptions(options) });
  const outcome = installOutcome(report, options);
  if (!isMarkdown) return outcome;
  const diffs = report.plugins.flatMap(({ diff }) => diff ?? []);
  const problems = [report, ...report.plugins]
    .flatMap(({ diagnostics }) => diagnostics)
    .filter(({ severity, code }) => severity === 'error' || code === 'widening-refused');
  return {
    ...outcome,
    render: () => renderDiffsAsMarkdown(diffs, problems, { patches: true }) || 'Every plugin is up to date.',
  };
};
