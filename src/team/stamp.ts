// Remembers how everything stood when this machine last matched a lock file, so that a sync with nothing to do only has to
// look at the dates of files. It is a cache: without it, sync makes its whole plan and comes to the same.

import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import packageJson from '../../package.json' with { type: 'json' };
import type { Machine } from '../base/machine.js';
import { parseObject } from '../base/text/json-output.js';
import { slug } from '../base/text/words.js';
import { stateFolder } from '../install/places.js';
import type { Diagnostic } from '../model/diagnostics/diagnostic.js';
import { FORMAT_VERSION } from '../model/format-version.js';

/** All that the outcome of a sync depends on, besides its options. */
export interface WatchList {
  paths: string[];
  /** Paths of which it only matters whether they exist. */
  presences: string[];
  variables: string[];
}

export class Stamp {
  readonly #file: string;

  constructor(
    private readonly machine: Machine,
    private readonly lock: string,
    private readonly options: unknown,
  ) {
    // Two projects that end in one name only cost each other time.
    this.#file = join(stateFolder(machine), 'synced', `${slug(dirname(lock).slice(-60), 'project')}.json`);
  }

  /** What the last sync had to remark, if nothing has changed since. */
  remarks(): Diagnostic[] | undefined {
    type Stored = { formatVersion: number; watched: WatchList; state: string; diagnostics: Diagnostic[] };
    const stored = existsSync(this.#file) ? parseObject<Stored>(readFileSync(this.#file, 'utf8')) : undefined;
    return stored?.formatVersion === FORMAT_VERSION && stored.state === this.#stateOf(stored.watched)
      ? stored.diagnostics
      : undefined;
  }

  write(watched: WatchList, diagnostics: readonly Diagnostic[]): void {
    mkdirSync(dirname(this.#file), { recursive: true });
    writeFileSync(
      this.#file,
      JSON.stringify({ formatVersion: FORMAT_VERSION, watched, state: this.#stateOf(watched), diagnostics }),
    );
  }

  #stateOf({ paths, presences, variables }: WatchList): string {
    // An approval runs out by the day.
    const today = new Date().toISOString().slice(0, 10);
    const values = variables.map((name) => this.machine.env[name]);
    return JSON.stringify([
      packageJson.version,
      today,
      this.lock,
      this.options,
      values,
      presences.map(existsSync),
      paths.map(changeOf),
    ]);
  }
}

/** No program can set this date back. */
function changeOf(path: string): number | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })?.ctimeMs;
  } catch {
    // A folder on PATH may be closed to this user.
    return undefined;
  }
}
