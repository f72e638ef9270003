import { closeSync, openSync, readFileSync } from 'node:fs';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import { endProcessTree } from './process-tree.js';
import { findCommand, withFixedPath } from './search-path.js';

/** A program and its arguments. No shell ever reads them. */
export type CommandLine = readonly [command: string, ...args: string[]];

export interface ProcessOptions {
  readonly cwd: string;
  /** The whole environment: nothing is inherited. */
  readonly env: NodeJS.ProcessEnv;
  readonly timeLimitMs: number;
  /** Collects stderr through this file, for a program that exits before a pipe has drained. */
  readonly stderrFile?: string;
  /** Puts the command line under another program. Errors still name the command itself. */
  readonly confine?: (commandLine: CommandLine) => CommandLine;
}

export interface Output {
  readonly stdout: string;
  readonly stderr: string;
}

export interface RunningProcess {
  readonly stdin: Writable;
  readonly stdout: Readable;
  /** Rejects with a `ProcessError` unless the process exits with 0 within its time limit. */
  readonly finished: Promise<Output>;
  /** Ends the process and everything it started. */
  stop(): Promise<void>;
}

const QUOTED_OUTPUT_LENGTH = 2000;
const MOST_OUTPUT_MB = 64;

export class ProcessError extends Error {
  override readonly name = 'ProcessError';

  constructor(
    commandLine: CommandLine,
    /** A clause such as `exited with 1`. */
    readonly what: string,
    readonly output: Output,
    readonly ranOutOfTime = false,
  ) {
    const lastWords = [output.stdout, output.stderr].map((text) => text.trim().slice(-QUOTED_OUTPUT_LENGTH));
    super([`\`${commandLine.join(' ')}\` ${what}`, ...lastWords].filter(Boolean).join('\n'));
  }
}

export function start(commandLine: CommandLine, options: ProcessOptions): RunningProcess {
  const { cwd, timeLimitMs, stderrFile } = options;
  const env = withFixedPath(options.env);
  const [command, ...args] = options.confine?.(commandLine) ?? commandLine;
  // Left bare, the name would be looked for in the working folder too, which may be a plugin's.
  const file = /[\\/]/.test(command) ? command : findCommand([command], env.PATH);
  if (!file) return unstarted(commandLine, `${command} is not on PATH`);
  const errors = stderrFile ? openSync(stderrFile, 'w') : 'pipe';
  const detached = process.platform !== 'win32';
  const child = spawn(file, args, { cwd, env, detached, stdio: ['pipe', 'pipe', errors] });
  if (errors !== 'pipe') closeSync(errors);
  const { stdin, stdout, stderr } = child;
  if (!stdin || !stdout) throw new Error(`Could not open pipes to ${command}`);
  // A process that exits early closes its input; `finished` says why.
  stdin.on('error', () => {});
  let failure: string | undefined;
  const endTree = () => child.pid && endProcessTree(child.pid);
  const abort = (cause: string) => {
    failure ??= cause;
    endTree();
  };
  const lateness = `did not finish within ${timeLimitMs / 1000} s`;
  const timer = setTimeout(() => abort(lateness), timeLimitMs);
  const onFlood = () => abort(`printed more than ${MOST_OUTPUT_MB} MB`);
  const stdoutBytes = collect(stdout, onFlood);
  const stderrBytes = stderrFile ? () => readFileSync(stderrFile) : collect(stderr, onFlood);
  const forget = endOnExit(endTree);

  child.on('error', (error) => {
    failure = `could not start: ${error.message}`;
  });
  child.on('exit', () => {
    clearTimeout(timer);
    endTree();
    // An orphan that left the group may hold the pipes open for ever.
    setTimeout(() => [stdout, stderr].map((pipe) => pipe?.destroy()), 2000).unref();
  });
  const finished = new Promise<Output>((resolve, reject) => {
    child.on('close', (code, signal) => {
      clearTimeout(timer);
      forget();
      const output = { stdout: plainText(stdoutBytes()), stderr: plainText(stderrBytes()) };
      if (code !== 0) failure ??= signal ? `was ended by ${signal}` : `exited with ${code}`;
      if (failure) reject(new ProcessError(commandLine, failure, output, failure === lateness));
      else resolve(output);
    });
  });
  const settled = finished.catch(() => {});

  return {
    stdin,
    stdout,
    finished,
    async stop() {
      if (child.exitCode === null && child.signalCode === null) endTree();
      await settled;
    },
  };
}

function unstarted(commandLine: CommandLine, cause: string): RunningProcess {
  const finished = Promise.reject(
    new ProcessError(commandLine, `could not start: ${cause}`, { stdout: '', stderr: '' }),
  );
  const settled = finished.catch(() => {});
  return { stdin: new PassThrough(), stdout: new PassThrough().end(), finished, stop: () => settled };
}

/** Runs a command to its end, with its input closed. */
export function run(commandLine: CommandLine, options: ProcessOptions): Promise<Output> {
  const running = start(commandLine, options);
  running.stdin.end();
  return running.finished;
}

function collect(stream: Readable | null, onFlood: () => void): () => Buffer {
  const chunks: Buffer[] = [];
  let size = 0;
  stream?.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    if (size <= MOST_OUTPUT_MB * 2 ** 20) return;
    onFlood();
    stream.destroy();
  });
  return () => Buffer.concat(chunks);
}

const plainText = (bytes: Buffer) => stripVTControlCharacters(bytes.toString());

const pendingEndings = new Set<() => void>();
const endAll = () => {
  for (const end of pendingEndings) end();
};

/** Detached children outlive their parent unless it ends them. */
function endOnExit(end: () => void): () => void {
  // First, so that nothing still writes to a folder that another listener deletes.
  if (pendingEndings.size === 0) process.prependListener('exit', endAll);
  pendingEndings.add(end);
  return () => {
    pendingEndings.delete(end);
    if (pendingEndings.size === 0) process.off('exit', endAll);
  };
}
