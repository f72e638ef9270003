import { quote, sentenceList } from '../base/text/words.js';
import type { Report } from '../emit/report.js';
import type { Adapter } from '../model/contract/adapter.js';
import { PlugportError } from '../model/diagnostics/error.js';

/** One command's help, and how to load its code, which only a run of that command pays for. */
export interface CommandSpec {
  /** In cac's syntax, such as `build [source]`. */
  usage: string;
  summary: string;
  /** A flag such as `--out <dir>`, with its help. */
  flags: Record<string, string>;
  examples: string[];
  load(): Promise<{ run: Run }>;
}

export interface RunResult {
  report: Report<unknown>;
  /** What is printed without `--json`. */
  render(): string;
  /** When it is neither 0 for `ok` nor 1. */
  exitCode?: number;
}

export type Run = (adapters: readonly Adapter[], args: Arguments) => Promise<RunResult>;

export class Arguments {
  constructor(
    readonly positionals: readonly string[],
    private readonly values: Readonly<Record<string, unknown>>,
  ) {}

  has(flag: string): boolean {
    return this.values[flag] === true;
  }

  /** Every value of a flag that may be repeated. */
  all(flag: string): string[] {
    return (this.values[flag] ?? []) as string[];
  }

  text(flag: string): string | undefined {
    const [value, ...more] = this.all(flag);
    if (more.length > 0) throw new PlugportError('usage', `--${flag} is given more than once.`);
    if (value === '') throw new PlugportError('usage', `--${flag} needs a value.`);
    return value;
  }

  /** The values of a flag that is comma-separated or repeated. */
  list(flag: string): string[] | undefined {
    if (this.all(flag).length === 0) return undefined;
    const items = this.all(flag)
      .flatMap((value) => value.split(',').map((item) => item.trim()))
      .filter(Boolean);
    if (items.length === 0) throw new PlugportError('usage', `--${flag} needs a value.`);
    return items;
  }

  choice<T extends string>(flag: string, choices: readonly T[]): T | undefined {
    const value = this.text(flag);
    if (value === undefined || choices.includes(value as T)) return value as T | undefined;
    throw new PlugportError('usage', `--${flag} takes ${sentenceList(choices, 'or')}, not ${quote(value)}.`);
  }
}
