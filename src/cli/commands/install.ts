import type { InstallOptions } from '../../commands/install.js';
import { install } from '../../commands/install.js';
import { watch } from '../../commands/watch.js';
import type { InstallReport } from '../../install/report.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import type { Run } from '../command.js';
import { consentOptions, installedOptions, installOutcome, showProgress } from '../consent.js';
import { bundleOptions, sourceOptions } from '../flags.js';
import { renderResult } from '../render/install.js';

export const run: Run = async (adapters, args) => {
  const vscode = args.all('vscode-settings');
  const options: InstallOptions = {
    ...sourceOptions(args),
    ...bundleOptions(args),
    ...installedOptions(args),
    ...consentOptions(args),
    settingsFiles: vscode.length > 0 ? { vscode } : {},
    signers: args.text('signers'),
    policy: args.text('policy'),
  };
  if (!args.has('watch')) return installOutcome(await install(adapters, options), options);
  if (args.has('json'))
    throw new PlugportError('usage', '--watch has a report for each change, and --json prints one.');
  const onReport = (report: InstallReport) => {
    process.stdout.write(`${renderResult(report)}\n`);
  };
  const report = await watch(adapters, {
    ...options,
    onReport,
    onIdle: () => showProgress('Watching for changes. Ctrl-C ends it; the plugin stays installed.'),
  });
  return { ...installOutcome(report, options), render: () => '' };
};
