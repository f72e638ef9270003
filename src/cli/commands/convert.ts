import type { ConvertReport } from '../../commands/convert.js';
import { convert } from '../../commands/convert.js';
import type { Run } from '../command.js';
import { sourceOptions } from '../flags.js';
import { renderConversion } from '../render/conversion.js';
import { renderDiagnostics } from '../render/diagnostics.js';

export const run: Run = async (adapters, args) => {
  const options = {
    ...sourceOptions(args),
    from: args.text('from'),
    dryRun: args.has('dry-run'),
    strict: args.has('strict'),
  };
  const confirm = (planned: ConvertReport) => askToGoOn(renderDiagnostics(planned));
  const report = await convert(adapters, {
    ...options,
    out: args.text('out'),
    inPlace: args.has('in-place'),
    yes: args.has('yes'),
    confirm,
  });
  return { report, render: () => renderConversion(report, options.dryRun) };
};

async function askToGoOn(warnings: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  process.stderr.write(`${warnings}\n\n`);
  const { confirm } = await import('@clack/prompts');
  return (await confirm({ message: 'Convert all the same?', initialValue: false, output: process.stderr })) === true;
}
