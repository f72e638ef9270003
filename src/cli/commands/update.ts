import { update } from '../../commands/update.js';
import type { Run } from '../command.js';
import { consentOptions, installOutcome } from '../consent.js';

export const run: Run<'update'> = async (adapters, options) =>
  installOutcome(await update(adapters, { ...options, ...consentOptions(options) }), options);
