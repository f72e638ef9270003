import type { Report } from '../emit/report.js';
import type { Adapter } from '../model/contract/adapter.js';
import type { Flag } from './flag.js';
import type { GLOBAL_FLAGS, specsFor } from './specs.js';

export interface CommandSpec {
  /** In cac's syntax, such as `build [source]`. */
  usage: string;
  summary: string;
  flags: Record<string, Flag>;
  examples: readonly string[];
}

type Specs = ReturnType<typeof specsFor>;
export type CommandName = keyof Specs;

type FlagValues<Flags> = { [Key in keyof Flags]: Flags[Key] extends Flag<infer Value> ? Value : never };

type Positionals<Usage> = Usage extends `${infer Word} ${infer Rest}`
  ? Positionals<Word> & Positionals<Rest>
  : Usage extends `[...${infer Name}]`
    ? Record<Name, string[]>
    : Usage extends `[${infer Name}]`
      ? Partial<Record<Name, string>>
      : Usage extends `<${infer Name}>`
        ? Record<Name, string>
        : unknown;

/** All that a command can read of its command line. */
export type OptionsOf<Name extends CommandName> = Positionals<Specs[Name]['usage']> &
  FlagValues<Specs[Name]['flags'] & typeof GLOBAL_FLAGS>;

export interface RunResult {
  report: Report<unknown>;
  /** What is printed without `--json`. */
  render(): string;
  /** When it is neither 0 for `ok` nor 1. */
  exitCode?: number;
}

export type Run<Name extends CommandName> = (
  adapters: readonly Adapter[],
  options: OptionsOf<Name>,
) => Promise<RunResult>;
