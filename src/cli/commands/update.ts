import { update } from '../../commands/update.js';
import type { Run } from '../command.js';
import { consentOptions, installedOptions, installOutcome } from '../consent.js';

export const run: Run = async (adapters, args) => {
  const options = {
    ...installedOptions(args),
    ...consentOptions(args),
    name: args.positionals[0],
    ref: args.text('ref'),
    policy: args.text('policy'),
  };
  return installOutcome(await update(adapters, options), options);
};
