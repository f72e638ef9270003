import { type ConvertReport, convert } from '../../commands/convert.js';
import type { Run } from '../command.js';
import { renderConversion } from '../render/conversion.js';
import { renderDiagnostics } from '../render/diagnostics.js';
import { canAsk, confirm } from '../render/terminal.js';

export const run: Run<'convert'> = async (adapters, options) => {
  const report = await convert(adapters, { ...options, confirm: askToGoOn });
  return { report, render: () => renderConversion(report, options.dryRun) };
};

async function askToGoOn(planned: ConvertReport): Promise<boolean> {
  if (!canAsk()) return false;
  process.stderr.write(`${renderDiagnostics(planned)}\n\n`);
  return confirm('Convert all the same?');
}
