import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Preparation } from './launch.js';

/** What an engine is asked to do. */
export interface Sandboxing {
  launch: Preparation;
  /** For the program's input and output. Its standard error is always the wrapper's. */
  stdio: 'pipe' | 'inherit';
  hosts: readonly string[];
  network(): Network;
}

/** The only ways out of a sandbox. Each takes a connection from inside. */
export interface Network {
  proxy(socket: Socket): void;
  /** Joins it to the same port of this machine. */
  forward(socket: Socket, port: number): void;
}

export interface Sandboxed {
  child: ChildProcess;
  /** Reaches the program itself. An engine would end it without running its handler. */
  signal(name: NodeJS.Signals): void;
  /** The program's own. Rejects when the engine never started it. */
  exitCode: Promise<number>;
}

/** Node's own `fetch` heeds a proxy only when told to, from versions 22.21 and 24.5 on. */
export const USE_PROXY = { NODE_USE_ENV_PROXY: '1', NO_PROXY: '', no_proxy: '' };
