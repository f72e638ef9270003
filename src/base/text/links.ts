import { LONGEST_PATH } from '../limits.js';

export interface Mention {
  /** The path as written, without a `#fragment`. */
  path: string;
  offset: number;
}

/** Everything in prose or code that could be a relative path: a run of path characters with a slash or a dot. */
export function* pathMentions(text: string): Generator<Mention> {
  for (const { 0: run, index } of text.matchAll(/[\p{L}\p{N}_.@%+/-]+/gu)) {
    if (run.length > LONGEST_PATH) continue;
    const path = run.endsWith('.') ? run.replace(/(?<=[^./])\.+$/, '') : run;
    if (/[/.]/.test(path) && text.charAt(index - 1) !== ':') yield { path, offset: index };
  }
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|\[::1\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/.test(hostname);
}
