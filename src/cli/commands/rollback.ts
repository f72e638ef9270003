import { rollback } from '../../commands/rollback.js';
import type { Run } from '../command.js';
import { installOutcome } from '../consent.js';
import { showProgress } from '../render/terminal.js';

export const run: Run<'rollback'> = async (adapters, options) =>
  installOutcome(await rollback(adapters, { ...options, onProgress: showProgress }), options);
