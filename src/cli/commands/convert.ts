import { convert } from '../../commands/convert.js';
import type { Run } from '../command.js';
import { sourceOptions } from '../flags.js';
import { renderConversion } from '../render/conversion.js';

export const run: Run = async (adapters, args) => {
  const options = {
    ...sourceOptions(args),
    from: args.text('from'),
    dryRun: args.has('dry-run'),
    strict: args.has('strict'),
  };
  const report = await convert(adapters, { ...options, out: args.text('out') });
  return { report, render: () => renderConversion(report, options.dryRun) };
};
