import { count } from '../../base/text/words.js';
import { diff, pluginDiffs } from '../../commands/diff.js';
import type { Run } from '../command.js';
import { allDiagnostics, renderDiagnostics } from '../render/diagnostics.js';
import { renderDiff } from '../render/diff.js';
import { renderDiffsAsMarkdown } from '../render/diff-markdown.js';
import { blocks } from '../render/terminal.js';

export const run: Run<'diff'> = async (adapters, options) => {
  const report = await diff(adapters, options);
  const render = () => {
    const every = pluginDiffs(report);
    const shown = every.length === 1 ? every : every.filter(({ changes }) => changes.length > 0);
    const unchanged = every.length > shown.length && `No changes in ${count(every.length - shown.length, 'plugin')}.`;
    const patches = !options.summary;
    return options.format === 'markdown'
      ? blocks(renderDiffsAsMarkdown(shown, allDiagnostics(report), { patches }), unchanged)
      : blocks(...shown.map((each) => renderDiff(each, { patches })), unchanged, renderDiagnostics(report));
  };
  return { report, render };
};
