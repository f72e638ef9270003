import { install } from '../../commands/install.js';
import { watch } from '../../commands/watch.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import type { Run } from '../command.js';
import { consentOptions, installOutcome } from '../consent.js';
import { renderResult } from '../render/install.js';
import { showProgress } from '../render/terminal.js';

export const run: Run<'install'> = async (adapters, flags) => {
  const options = { ...flags, ...consentOptions(flags) };
  if (!flags.watch) return installOutcome(await install(adapters, options), options);
  if (flags.json) throw new PlugportError('usage', '--watch has a report for each change, and --json prints one.');
  const report = await watch(adapters, {
    ...options,
    onReport: (each) => console.log(renderResult(each)),
    onIdle: () => showProgress('Watching for changes. Ctrl-C ends it; the plugin stays installed.'),
  });
  return { ...installOutcome(report, options), render: () => '' };
};
