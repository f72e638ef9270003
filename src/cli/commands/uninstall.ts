import { uninstall } from '../../commands/uninstall.js';
import type { Run } from '../command.js';
import { installedOptions, installOutcome } from '../consent.js';

export const run: Run = async (adapters, args) => {
  const options = {
    ...installedOptions(args),
    name: args.positionals[0] as string,
    targets: args.list('target'),
    purge: args.has('purge'),
    force: args.has('force'),
  };
  return installOutcome(await uninstall(adapters, options), options);
};
