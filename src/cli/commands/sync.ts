import { sync } from '../../commands/sync.js';
import type { Run } from '../command.js';
import { consentOptions, installOutcome } from '../consent.js';

export const run: Run<'sync'> = async (adapters, options) => {
  const report = await sync(adapters, { ...options, ...consentOptions(options) });
  const outcome = installOutcome(report, options);
  return options.check ? { ...outcome, exitCode: undefined } : outcome;
};
