import { uninstall } from '../../commands/uninstall.js';
import type { Run } from '../command.js';
import { installOutcome } from '../consent.js';
import { showProgress } from '../render/terminal.js';

export const run: Run<'uninstall'> = async (adapters, options) =>
  installOutcome(await uninstall(adapters, { ...options, onProgress: showProgress }), options);
