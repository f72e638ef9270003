import { init } from '../../commands/init.js';
import { printable } from '../../text/printable.js';
import { shellWord } from '../../text/words.js';
import type { Run } from '../command.js';
import { renderDiagnostics } from '../render/diagnostics.js';
import { blocks, mark } from '../render/terminal.js';

export const run: Run = async (adapters, args) => {
  const [folder] = args.positionals;
  const report = await init(adapters, { folder, name: args.text('name') });
  const render = () =>
    blocks(
      renderDiagnostics(report),
      report.files.map((path) => `  ${printable(path)}`).join('\n'),
      `${mark(report.ok)} Started ${report.plugins[0]?.name}. Next: plugport build${folder ? ` ${printable(shellWord(folder))}` : ''}`,
    );
  return { report, render };
};
