/** Lets the listener of a Ctrl-C run, which synchronous work holds back. One turn of the loop may skip its polling. */
export function yieldToSignals(): Promise<void> {
  return new Promise((resolve) => setImmediate(() => setImmediate(resolve)));
}
