import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { escapeRegExp } from '../../base/text/words.js';
import { anyOf } from '../../model/placeholders.js';

const MOST_QUOTED = 400;
const STACK_FRAME = /^\s+at .*(?:\)|:\d+)(?: \{)?$|^\s*\d+: 0x[\da-f]+ |^Node\.js v\d/;
// Shorter values, such as `1` or `true`, are no secrets and occur in any text.
const SHORTEST_SECRET = 5;

/** Makes what a server or client printed fit to publish: no passed value, no scratch path, no stack frames. */
export class Evidence {
  readonly #names: Map<string, string>;

  constructor(passed: Readonly<Record<string, string>>) {
    const spellings = Object.entries(passed)
      .filter(([, value]) => value.length >= SHORTEST_SECRET)
      .flatMap(([name, value]) =>
        [value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value.toWellFormed())].map(
          (text) => [text, name] as const,
        ),
      );
    this.#names = new Map(spellings.sort(([a], [b]) => b.length - a.length));
  }

  redact(text: string): string {
    return this.#names.size === 0
      ? text
      : text.replace(anyOf([...this.#names.keys()]), (value) => `\${${this.#names.get(value)}}`);
  }

  /** Whole, but for passed values and scratch paths. */
  publishable(text: string): string {
    const scratch = new RegExp(`(?:file://)?${escapeRegExp(realpathSync(tmpdir()))}(?:[\\\\/]plugport-\\w{6})+`, 'g');
    return this.redact(text).replace(scratch, '<scratch>');
  }

  /** Keeps the first line, which says what happened, and the last ones, which tend to say why. */
  excerpt(printed: string): string {
    const [first = '', ...rest] = this.publishable(printed)
      .split(/\r?\n/)
      .filter((line) => /[\p{L}\p{N}]/u.test(line) && !STACK_FRAME.test(line))
      .map((line) => (line.length > MOST_QUOTED ? `${line.slice(0, MOST_QUOTED - 1).toWellFormed()}…` : line));
    let room = MOST_QUOTED;
    const lastLeftOut = rest.findLastIndex(({ length }) => {
      room -= length;
      return room < 0;
    });
    return [first, ...(lastLeftOut < 0 ? [] : ['…']), ...rest.slice(lastLeftOut + 1)].join('\n');
  }
}
