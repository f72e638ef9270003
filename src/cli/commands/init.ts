import { printable } from '../../base/text/printable.js';
import { shellWord } from '../../base/text/words.js';
import { init } from '../../commands/init.js';
import type { Run } from '../command.js';
import { renderDiagnostics } from '../render/diagnostics.js';
import { subjectOf } from '../render/names.js';
import { blocks, mark, shownPath } from '../render/terminal.js';

export const run: Run<'init'> = async (adapters, { dir: folder, name, ci, template }) => {
  const report = await init(adapters, { folder, name, ci, template });
  const [first] = report.plugins;
  const tag = report.plugins.length > 1 ? `${first?.name}@${first?.version}` : `v${first?.version}`;
  const where = folder && printable(shellWord(folder));
  const next = report.next
    ? [where && `cd ${where}`, ...report.next].filter(Boolean).join(' && ')
    : ['plugport test', where].filter(Boolean).join(' ');
  const verdict = ci
    ? `Set up CI for ${subjectOf(report.plugins)}. Next: ${report.ok ? 'commit and push' : 'mend the errors above'}; to release, push a tag such as ${first?.version ? printable(tag) : 'v1.0.0'}`
    : `Started ${first?.name}. Next: ${next}`;
  const files = report.files.map((path) => `  ${shownPath(path)}`).join('\n');
  return { report, render: () => blocks(renderDiagnostics(report), files, `${mark(report.ok)} ${verdict}`) };
};
