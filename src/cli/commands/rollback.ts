import { rollback } from '../../commands/rollback.js';
import type { Run } from '../command.js';
import { installedOptions, installOutcome } from '../consent.js';

export const run: Run = async (adapters, args) => {
  const options = { ...installedOptions(args), name: args.positionals[0] as string, policy: args.text('policy') };
  return installOutcome(await rollback(adapters, options), options);
};
