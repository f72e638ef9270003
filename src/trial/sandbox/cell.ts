import { constants, existsSync, readdirSync, realpathSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { modulesAround } from '../../base/process/bubblewrap.js';
import { type ProcessError, type ProcessOptions, start } from '../../base/process/process.js';
import { findCommand } from '../../base/process/search-path.js';
import { ownManifest, ownRequire } from '../../base/require-package.js';
import { withScratch } from '../../base/scratch.js';
import type { Adapter } from '../../model/contract/adapter.js';
import { type Job, type JobResults, type Order, type Reply, tryClient } from '../job.js';
import { underBubblewrap } from './bubblewrap.js';
import { emptyEnvironment, withSandbox } from './sandbox.js';

export interface CellOptions {
  isolation: 'bubblewrap' | 'scratch-home';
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
  /** The plugin's programs are confined inside it. */
  nests?: boolean;
  /** Leave its folder in place afterwards. */
  keep?: boolean;
  /** The probe of an adapter that was passed to the library, which a worker cannot load. */
  ownProbe?: Adapter['probe'];
}

/** A scratch folder, and a worker process that is confined to it as far as the system allows. */
export interface Cell {
  readonly folder: string;
  /** A job that fails is a finding, so it gives its error and does not reject. */
  run<Kind extends Job['kind']>(job: Job & { kind: Kind }): Promise<JobResults[Kind] | { error: string }>;
}

type Confine = ProcessOptions['confine'];

const JOB_TIME_MS = 600_000;
const SCRIPT_TIME_MS = 60_000;

/** The probe itself runs inside, since its mock model and the client have to share a private loopback. */
export function withCell<T>(options: CellOptions, use: (cell: Cell) => Promise<T>): Promise<T> {
  const { path, network, startLimitMs, ownProbe, keep } = options;
  const lend = async (folder: string) => {
    const env = { NO_PROXY: '127.0.0.1,localhost', ...options.env, ...(await uvCacheIn(folder, options)) };
    const sandbox = { path, startLimitMs, keep, offline: !network, env };
    const confine = confinementTo(folder, options);
    const perform = async (job: Job) => {
      if (job.kind !== 'client' || !ownProbe) return inWorker({ job, sandbox }, folder, confine, startLimitMs);
      // It is the caller's code, so it runs here. What it starts is confined, one command at a time.
      const { probe } = await ownProbe();
      return withSandbox({ ...sandbox, confine, parent: folder }, (lent) => tryClient(probe, lent, job.plugin));
    };
    return use({ folder, run: perform as Cell['run'] });
  };
  return withScratch(lend, undefined, keep);
}

/** The cache that the user passed holds the packages for a run with no network. uv writes to it, so it gets a copy. */
async function uvCacheIn(folder: string, { env }: CellOptions): Promise<Record<string, string>> {
  if (!env.UV_CACHE_DIR) return {};
  const copy = join(folder, 'uv-cache');
  await cp(realpathSync(env.UV_CACHE_DIR), copy, {
    recursive: true,
    verbatimSymlinks: true,
    mode: constants.COPYFILE_FICLONE,
  });
  return { UV_CACHE_DIR: copy };
}

async function inWorker(order: Order, folder: string, confine: Confine, startLimitMs: number) {
  const { job } = order;
  const scripts = job.kind === 'client' ? job.plugin.scripts : job.kind === 'servers' ? job.scripts : [];
  const worker = start([process.execPath, join(ownInstallation().code, 'worker.js')], {
    cwd: folder,
    env: emptyEnvironment(order.sandbox.path, folder, folder),
    timeLimitMs: JOB_TIME_MS + 2 * startLimitMs + (scripts?.length ?? 0) * (SCRIPT_TIME_MS + startLimitMs),
    confine,
  });
  // Through stdin, so that no value shows in a list of processes.
  worker.stdin.end(JSON.stringify(order));
  const reply: Reply<JobResults[Job['kind']]> = await worker.finished.then(
    ({ stdout }) => JSON.parse(stdout),
    ({ what, output }: ProcessError) => ({ error: `The run ${what}.\n${output.stderr}` }),
  );
  return 'error' in reply ? reply : reply.result;
}

function ownInstallation() {
  const manifest = ownManifest();
  return { manifest, code: join(dirname(manifest), 'dist'), dependency: ownRequire().resolve('cross-spawn') };
}

function confinementTo(
  scratch: string,
  { isolation, network, path, commands = [], hidden = [], memoryGb, nests }: CellOptions,
): Confine {
  if (isolation !== 'bubblewrap') return undefined;
  const { manifest, code, dependency } = ownInstallation();
  const modules = [join(dirname(manifest), 'node_modules'), modulesAround(manifest), modulesAround(dependency)];
  const visible = [manifest, code, ...modules.filter((folder) => folder !== undefined).filter(existsSync)];
  const interpreters = commands.includes('uv') ? ['node', 'python3'] : ['node'];
  const found = [...interpreters, ...commands].flatMap((command) => findCommand([command], path) ?? []);
  const programs = [process.execPath, ...found, ...linksToSystem(path)];
  return (commandLine) =>
    underBubblewrap(commandLine, { scratch, programs, visible, hidden, network, memoryGb, nests });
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
