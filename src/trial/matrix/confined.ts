// Runs a plugin's programs under a grant inside the sandbox, through the same wrapper as an install.

import { join } from 'node:path';
import { mapValues } from '../../base/text/json.js';
import { withWrapper, wrapperFiles } from '../../confine/bundle.js';
import { type RefusedRequest, readRefusals } from '../../confine/refusals.js';
import { confine } from '../../emit/confined.js';
import { emit } from '../../emit/emit.js';
import { writeFiles } from '../../emit/output/files.js';
import { launchSpec } from '../../emit/servers/launchers.js';
import type { ConfinedStart, Engine, RunGrant } from '../../model/confinement.js';
import type { Adapter } from '../../model/contract/adapter.js';
import type { Bundle } from '../../model/contract/bundle.js';
import type { Plugin } from '../../model/plugin.js';
import type { Server } from '../../model/server.js';
import { type LauncherChoice, startsInProject } from '../../model/settings.js';
import type { Cell } from '../sandbox/cell.js';

export class ConfinedTrial {
  /** What the wrapper has refused so far. */
  readonly refusals: RefusedRequest[] = [];
  readonly #engine: Engine;

  constructor(
    private readonly plugin: Plugin,
    readonly grant: RunGrant,
    engine: Engine,
    private readonly adapters: readonly Adapter[],
    private readonly launcher?: LauncherChoice,
  ) {
    // In root's sandbox a part of /proc is covered, and the kernel then gives no new one.
    this.#engine = engine.kind === 'bubblewrap' && process.getuid?.() === 0 ? { ...engine, withoutProc: true } : engine;
  }

  /** The programs that the sandbox must show for the wrapper to work. */
  readonly commands = ['bwrap', 'prlimit', 'sh', 'bash', 'srt', 'socat', 'rg'];

  bundleAt(adapter: Adapter, cell: Pick<Cell, 'folder'>, folder: string): Bundle {
    return withWrapper(emit(this.plugin, adapter, this.adapters, this.launcher, folder), this.#confining(cell, folder));
  }

  /** Adds the wrapper to the package in `root`. The result gives the server that starts through it in another's place. */
  onTheirOwn(cell: Cell, root: string): (server: Server) => Server {
    const { plugin } = this;
    const confined = new Map<string, ConfinedStart>();
    const wrapped = new Map<string, Server>();
    for (const server of plugin.servers.filter((each) => each.transport === 'stdio')) {
      const { name } = server;
      const spec = launchSpec({ plugin }, server, startsInProject(plugin.settings, name));
      const data = { variable: 'PLUGIN_DATA', path: '' };
      const script = confine({ confined, context: { confinedAt: root } }, { kind: 'server', name, ...spec, data });
      const env = mapValues(spec.inputs, (_, input) => [{ input }]);
      wrapped.set(name, { ...server, command: ['sh'], args: [[script]], env, cwd: undefined });
    }
    writeFiles(root, wrapperFiles(confined, this.#confining(cell, root)));
    return (server) => wrapped.get(server.name) ?? server;
  }

  /** Takes over the log of a cell whose work is done. */
  collect(cell: Cell): void {
    this.refusals.push(...readRefusals(logIn(cell)));
  }

  #confining(cell: Pick<Cell, 'folder'>, folder: string) {
    return { plugin: this.plugin, grant: this.grant, engine: this.#engine, folder, log: logIn(cell) };
  }
}

const logIn = ({ folder }: Pick<Cell, 'folder'>) => join(folder, 'refused.jsonl');
