import { constants } from 'node:os';
import { ADAPTERS } from '../../adapters/index.js';
import { yieldToSignals } from '../base/process/signals.js';
import { report } from '../emit/report.js';
import type { Diagnostic } from '../model/diagnostics/diagnostic.js';
import { explainError } from '../model/diagnostics/error.js';
import type { CommandName, Run } from './command.js';
import { parseCommandLine } from './parse.js';
import { renderDiagnostic } from './render/diagnostics.js';
import { toStderr, writeTo } from './render/streams.js';
import { output, terminalJson } from './render/terminal.js';

/** Only a run of a command pays for loading its code. */
const COMMANDS: { [Name in CommandName]: () => Promise<{ run: Run<Name> }> } = {
  init: () => import('./commands/init.js'),
  check: () => import('./commands/check.js'),
  build: () => import('./commands/build.js'),
  convert: () => import('./commands/convert.js'),
  targets: () => import('./commands/targets.js'),
  install: () => import('./commands/install.js'),
  list: () => import('./commands/list.js'),
  update: () => import('./commands/update.js'),
  rollback: () => import('./commands/rollback.js'),
  uninstall: () => import('./commands/uninstall.js'),
  sync: () => import('./commands/sync.js'),
  doctor: () => import('./commands/doctor.js'),
  secret: () => import('./commands/secret.js'),
  test: () => import('./commands/test.js'),
  clients: () => import('./commands/clients.js'),
  pack: () => import('./commands/pack.js'),
  verify: () => import('./commands/verify.js'),
  inspect: () => import('./commands/inspect.js'),
  diff: () => import('./commands/diff.js'),
};

async function main(argv: readonly string[]): Promise<number> {
  const wantsJson = argv.some(
    (word, index) =>
      word === '--json' || /^--format[= ]json$/.test(word === '--format' ? `${word} ${argv[index + 1]}` : word),
  );
  try {
    const invocation = parseCommandLine(ADAPTERS, argv);
    if (!invocation) return 0;
    output.verbose = invocation.options.verbose === true;
    output.labels = new Map(ADAPTERS.map(({ id, label }) => [id, label]));
    const { run } = await COMMANDS[invocation.name]();
    // Both come from one spec, which the compiler cannot see of a name that is known only now.
    const outcome = await run(ADAPTERS, invocation.options as never);
    await yieldToSignals();
    const text = wantsJson ? terminalJson(outcome.report) : outcome.render();
    if (text !== '') printResult(`${text}\n`);
    return outcome.exitCode ?? (outcome.report.ok ? 0 : 1);
  } catch (error) {
    if (process.env.PLUGPORT_DEBUG) console.error(error);
    const failure = explainError(error);
    const command = argv.find((word) => Object.hasOwn(COMMANDS, word)) ?? '';
    if (wantsJson) printResult(`${terminalJson(report(command, [], [failure]))}\n`);
    else printFailure(failure);
    return 2;
  }
}

function printResult(text: string): void {
  try {
    writeTo('stdout', text);
  } catch (error) {
    // A reader that has gone away, as with `| head`, is no failure.
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
    printFailure(explainError(Object.assign(error as Error, { path: 'the standard output' })));
    process.exit(2);
  }
}

function printFailure(failure: Diagnostic): void {
  toStderr(`${renderDiagnostic({ ...failure, path: undefined })}\n`);
}

// Exiting, rather than dying of the signal, lets 'exit' listeners clean up.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
// Node ignores this signal, so that the write fails with an error. The lock's listener alone would die of it.
process.on('SIGXFSZ', () => {});
main(process.argv.slice(2)).then((code) => {
  process.exitCode = code;
});
