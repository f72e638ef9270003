import { availableParallelism } from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';
import packageJson from '../../../package.json' with { type: 'json' };
import { own } from '../../base/text/json.js';
import { quote } from '../../base/text/words.js';
import { bubblewrapObstacle } from '../../confine/engine.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { Program } from '../../model/contract/program.js';
import { type Diagnostic, diagnostic } from '../../model/diagnostics/diagnostic.js';
import { PlugportError } from '../../model/diagnostics/error.js';
import { defaultCache } from '../clients/cache.js';
import { type ClientChoice, choiceName, packageVersion } from '../clients/choice.js';
import { locateClient, missingCompanion } from '../clients/locate.js';
import { type Cell, type CellOptions, withCell } from '../sandbox/cell.js';
import { DEFAULT_START_LIMIT_MS, emptyEnvironment } from '../sandbox/sandbox.js';
import { Transcripts } from '../scenario/transcripts.js';
import { Evidence } from './evidence.js';
import type { Conditions } from './file.js';

export interface TrialOptions {
  /** The names of variables to pass on from the environment. Nothing else of it is seen. */
  env?: readonly string[];
  /** Allow the network. */
  network?: boolean;
  /** How many seconds a server may take to list its tools. */
  timeout?: number;
  /** How many clients run at once. */
  jobs?: number;
  /** Leave the scratch folders in place, and write the transcript of every scenario. */
  keep?: boolean;
  /** Run the servers and hooks under a grant. */
  confine?: boolean;
  /** The folder of the reports, which takes the transcripts too. */
  out?: string;
  onProgress?(event: TestProgress): void;
  /** The caller's own adapters, as opposed to the built-in ones. */
  adapters?: readonly Adapter[];
}

export type TestProgress = { type: 'warning'; diagnostic: Diagnostic } | { type: 'started' | 'finished'; task: string };

/** A client that is here and whose version is known. */
export interface ReadyClient {
  adapter: Adapter;
  version: string;
  cell: Pick<CellOptions, 'path' | 'commands' | 'memoryGb' | 'ownProbe'>;
}

/** Why a client cannot be run. */
export type Absence = { why: string };

const MOST_JOBS = 8;

/** Where one run's experiments happen: its isolation, its clients, and its share of the machine. */
export class Laboratory {
  readonly conditions: Conditions;
  readonly diagnostics: Diagnostic[] = [];
  readonly cell: CellOptions;
  readonly evidence: Evidence;
  readonly transcripts: Transcripts;
  /** The scratch folders that were left in place. */
  readonly kept: { task: string; path: string }[] = [];
  readonly #inTurn: LimitFunction;
  readonly #clients = new Map<string, Promise<ReadyClient | Absence>>();
  #weakness: string | undefined;

  constructor(
    readonly adapters: readonly Adapter[],
    readonly options: TrialOptions,
  ) {
    const { network = false, timeout, jobs = Math.min(MOST_JOBS, availableParallelism() + 1) } = options;
    const path = process.env.PATH ?? '';
    const env = passedVariables(options.env ?? []);
    this.#weakness = bubblewrapObstacle(path);
    const isolation = this.#weakness ? 'scratch-home' : 'bubblewrap';
    this.cell = {
      isolation,
      network,
      path,
      env,
      nests: options.confine,
      startLimitMs: timeout ? timeout * 1000 : DEFAULT_START_LIMIT_MS,
    };
    this.evidence = new Evidence(env);
    this.transcripts = new Transcripts(options.out);
    this.conditions = {
      os: process.platform,
      arch: process.arch,
      date: new Date().toISOString(),
      isolation,
      network,
      confined: options.confine || undefined,
      plugport: packageJson.version,
    };
    this.#inTurn = pLimit(jobs);
  }

  /** Waits for its turn, and lends a cell. */
  experiment<T>(task: string, options: Partial<CellOptions>, use: (cell: Cell) => Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      this.#warnOnce();
      this.options.onProgress?.({ type: 'started', task });
      const { keep } = this.options;
      const result = await withCell({ ...this.cell, ...options, keep }, (cell) => {
        if (keep) this.kept.push({ task, path: cell.folder });
        return use(cell);
      });
      this.options.onProgress?.({ type: 'finished', task });
      return result;
    });
  }

  client(choice: ClientChoice): Promise<ReadyClient | Absence> {
    const found = this.#clients.get(choiceName(choice)) ?? this.#find(choice);
    this.#clients.set(choiceName(choice), found);
    return found;
  }

  async #find(choice: ClientChoice): Promise<ReadyClient | Absence> {
    const { adapter } = choice;
    const { program, label } = adapter;
    if (!program || !adapter.probe) return { why: 'plugport has no way to run it signed out.' };
    const wanted = choice.version && packageVersion(program, choice.version);
    let fault: string | undefined;
    for (const copy of locateClient(program, { path: this.cell.path, cache: defaultCache() })) {
      const cell = {
        path: copy.path,
        memoryGb: program.memoryGb,
        ownProbe: this.options.adapters?.includes(adapter) ? adapter.probe.bind(adapter) : undefined,
        commands: [program.command, ...(program.companion?.commands ?? [])],
      };
      const version = copy.version ?? (await this.#askVersion(program, cell));
      if (typeof version !== 'string') fault = `${copy.file} does not start in the sandbox: ${version.why}`;
      else if (!wanted || version === wanted) {
        const lacking = missingCompanion(program, copy.path);
        return lacking ? { why: `To run ${label}, plugport needs ${lacking} on PATH.` } : { adapter, version, cell };
      }
    }
    const missing = fault ?? `${[program.command, wanted].join(' ').trim()} is not installed.`;
    return { why: `${missing} Run \`plugport clients install ${choiceName(choice)}\`.` };
  }

  async #askVersion({ command }: Program, options: Partial<CellOptions>): Promise<string | Absence> {
    const printed = await withCell({ ...this.cell, ...options, env: {} }, (cell) =>
      cell.run({ kind: 'version', command }),
    );
    if (typeof printed !== 'string') return { why: printed.error.slice(0, 300) };
    return /^(?!\[).*?(\d+\.\d+\.\d+(?:-[\w.]*\w)?)/m.exec(printed)?.[1] ?? { why: 'it printed no version.' };
  }

  #warnOnce(): void {
    if (!this.#weakness) return;
    const message = `The plugin's code runs in a scratch home, but can reach your files and the network: ${this.#weakness}.`;
    const warning = diagnostic('weak-isolation', message);
    this.#weakness = undefined;
    this.diagnostics.push(warning);
    this.options.onProgress?.({ type: 'warning', diagnostic: warning });
  }
}

function passedVariables(names: readonly string[]): Record<string, string> {
  const refuse = (message: string, hint: string) => new PlugportError('usage', message, { hint });
  const entries = names.map((name) => {
    if (name.includes('='))
      throw refuse('--env takes a name, not a value.', 'Export the variable, and pass only its name.');
    if (Object.hasOwn(emptyEnvironment('', '', ''), name))
      throw refuse(`--env cannot pass ${name}: the sandbox has its own.`, 'Leave it out.');
    const value = own(process.env, name);
    if (value === undefined)
      throw refuse(`--env names ${quote(name)}, which is not set.`, 'Export it, or leave it out.');
    return [name, value];
  });
  return Object.fromEntries(entries);
}
