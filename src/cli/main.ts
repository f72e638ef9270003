import { constants } from 'node:os';
import { ADAPTERS } from '../../adapters/index.js';
import { report } from '../commands/report.js';
import { explainError } from '../diagnostics/error.js';
import { COMMANDS } from './commands.js';
import { nameOf, parseCommandLine } from './parse.js';
import { renderDiagnostic } from './render/diagnostics.js';
import { terminalJson } from './render/terminal.js';

async function main(argv: readonly string[]): Promise<number> {
  const wantsJson = argv.some(
    (word, index) =>
      word === '--json' || /^--format[= ]json$/.test(word === '--format' ? `${word} ${argv[index + 1]}` : word),
  );
  try {
    const invocation = parseCommandLine(argv);
    if (!invocation) return 0;
    const { run } = await invocation.spec.load();
    const outcome = await run(ADAPTERS, invocation.args);
    const text = wantsJson ? terminalJson(outcome.report) : outcome.render();
    if (text !== '') process.stdout.write(`${text}\n`);
    return outcome.exitCode ?? (outcome.report.ok ? 0 : 1);
  } catch (error) {
    if (process.env.PLUGPORT_DEBUG) console.error(error);
    const failure = explainError(error);
    const command = argv.find((word) => COMMANDS.map(nameOf).includes(word)) ?? '';
    if (wantsJson) process.stdout.write(`${terminalJson(report(command, [], [failure]))}\n`);
    else process.stderr.write(`${renderDiagnostic({ ...failure, path: undefined })}\n`);
    return 2;
  }
}

// A reader that has gone away, as with `| head`, is no failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exit(2);
  });
}
// Exiting, rather than dying of the signal, lets 'exit' listeners clean up.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
process.exitCode = await main(process.argv.slice(2));
