import { setImmediate } from 'node:timers/promises';

/** Lets the listener of a Ctrl-C run, which synchronous work holds back. One turn of the loop may skip its polling. */
export async function yieldToSignals(): Promise<void> {
  await setImmediate();
  await setImmediate();
}
