// Node's own streams for these two take a tenth of a short run to set up, so only a terminal gets them.

import { fstatSync, writeSync } from 'node:fs';

const FDS = { stdout: 1, stderr: 2 };
const FULL_PIPE_WAIT_MS = 5;

type StreamName = keyof typeof FDS;

export const isTerminal = (name: StreamName) =>
  fstatSync(FDS[name]).isCharacterDevice() && process[name].isTTY === true;

/** Throws what a full disk or a closed pipe has to say. */
export function writeTo(name: StreamName, text: string): void {
  if (isTerminal(name)) return void process[name].write(text);
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(FDS[name], rest));
    } catch (error) {
      // Another process that shares the pipe may have told it not to wait.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, FULL_PIPE_WAIT_MS);
    }
  }
}

export function toStderr(text: string): void {
  try {
    writeTo('stderr', text);
  } catch {
    // With this stream gone, there is nowhere left to say so.
  }
}
