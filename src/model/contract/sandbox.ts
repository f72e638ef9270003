import type { CommandLine, Output, RunningProcess } from '../../base/process/process.js';

/** A scratch home and an empty environment. It does not restrict files or the network: see `withCell`. */
export interface Sandbox {
  /** Its `PATH`. */
  readonly path: string;
  readonly home: string;
  /** The empty folder in which clients start. It is inside the home, as a user's projects are. */
  readonly project: string;
  readonly temp: string;
  readonly cache: string;
  /** How long to wait for a server to list its tools. */
  readonly startLimitMs: number;
  readonly offline: boolean;
  /** Runs a command to its end, with its input closed. */
  run(commandLine: CommandLine, options?: CommandOptions): Promise<Output>;
  start(commandLine: CommandLine, options?: CommandOptions): RunningProcess;
}

export interface CommandOptions {
  readonly env?: Readonly<Record<string, string>>;
  readonly cwd?: string;
  readonly stderrFile?: string;
}
