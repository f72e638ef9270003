import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { findCommand } from '../clients/search-path.js';
import { modulesAround, underBubblewrap } from './bubblewrap.js';
import type { Job, JobResults, Order, Reply } from './job.js';
import type { CommandLine } from './process.js';
import { type ProcessError, start } from './process.js';
import { emptyEnvironment } from './sandbox.js';
import { withScratch } from './scratch.js';

export type Isolation = 'bubblewrap' | 'scratch-home';

export interface CellOptions {
  isolation: Isolation;
  network: boolean;
  path: string;
  /** The variables that the user passed by name. */
  env: Readonly<Record<string, string>>;
  startLimitMs: number;
  /** The commands that must work inside, wherever on `path` they are. */
  commands?: readonly string[];
  /** Folders that the plugin's code must not see, beside the user's home. */
  hidden?: readonly string[];
  memoryGb?: number;
}

/** A scratch folder, and a worker process that is confined to it as far as the system allows. */
export interface Cell {
  readonly folder: string;
  /** Rejects with a `JobError` when the job fails. */
  run<Kind extends Job['kind']>(job: Job & { kind: Kind }): Promise<JobResults[Kind]>;
}

export class JobError extends Error {
  override readonly name = 'JobError';
}

const JOB_TIME_MS = 600_000;
// Package runners then fail at once, rather than retry.
const OFFLINE = { npm_config_offline: 'true', UV_OFFLINE: '1' };

/** The probe itself runs inside, since its mock model and the client have to share a private loopback. */
export function withCell<T>(options: CellOptions, use: (cell: Cell) => Promise<T>): Promise<T> {
  const { path, network, startLimitMs } = options;
  const env = { NO_PROXY: '127.0.0.1,localhost', ...(!network && OFFLINE), ...options.env };
  return withScratch((folder) =>
    use({
      folder,
      async run<Kind extends Job['kind']>(job: Job & { kind: Kind }) {
        const timeLimitMs = JOB_TIME_MS + 2 * startLimitMs;
        const worker = start(workerCommand(options, folder), {
          cwd: folder,
          env: emptyEnvironment(path, folder, folder),
          timeLimitMs,
        });
        // Through stdin, so that no value shows in a list of processes.
        worker.stdin.end(JSON.stringify({ job, sandbox: { path, env, startLimitMs } } satisfies Order));
        const reply: Reply<JobResults[Kind]> = await worker.finished.then(
          ({ stdout }) => JSON.parse(stdout),
          ({ what, output }: ProcessError) => ({ error: `The run ${what}.\n${output.stderr}` }),
        );
        if ('error' in reply) throw new JobError(reply.error);
        return reply.result;
      },
    }),
  );
}

function workerCommand(
  { isolation, network, path, commands = [], hidden = [], memoryGb }: CellOptions,
  scratch: string,
): CommandLine {
  const { resolve: locate } = createRequire(import.meta.url);
  const manifest = locate('plugport/package.json');
  const code = join(dirname(manifest), 'dist');
  const commandLine: CommandLine = [process.execPath, join(code, 'worker.js')];
  if (isolation !== 'bubblewrap') return commandLine;

  const modules = [
    join(dirname(manifest), 'node_modules'),
    modulesAround(manifest),
    modulesAround(locate('cross-spawn')),
  ];
  const visible = [manifest, code, ...modules.filter((folder) => folder !== undefined).filter(existsSync)];
  const found = ['node', ...commands].flatMap((command) => findCommand([command], path) ?? []);
  const programs = [process.execPath, ...found, ...linksToSystem(path)];
  return underBubblewrap(commandLine, { scratch, programs, visible, hidden, network, memoryGb });
}

/** A folder on `PATH` may hold links to the system's tools, which scripts count on. */
function linksToSystem(path: string): string[] {
  const isSystemTool = (file: string) => existsSync(file) && /^\/(?:usr|s?bin|nix)\//.test(realpathSync(file));
  return path
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && existsSync(folder) && !isSystemTool(join(folder, '.')))
    .flatMap((folder) =>
      readdirSync(folder, { withFileTypes: true })
        .filter((entry) => entry.isSymbolicLink())
        .map(({ name }) => join(folder, name)),
    )
    .filter(isSystemTool);
}
