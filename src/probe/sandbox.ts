import { mkdir, mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type CommandLine, type Output, type RunningProcess, start } from './process.js';

export interface SandboxOptions {
  /** Where clients and the commands of servers are found. */
  readonly path: string;
  /** The only other variables that a client gets from the caller. */
  readonly env?: Readonly<Record<string, string>>;
  /** For each process. */
  readonly timeLimitMs?: number;
  /** Kept between sandboxes, for clients that unpack themselves on their first start. */
  readonly cache?: string;
}

export interface CommandOptions {
  readonly env?: Readonly<Record<string, string>>;
  readonly stderrFile?: string;
}

/** A scratch home and an empty environment. It does not restrict the network: see `loopbackOnly`. */
export interface Sandbox {
  /** Its `PATH`. */
  readonly path: string;
  readonly home: string;
  /** The empty folder in which clients start. It is inside the home, as a user's projects are. */
  readonly project: string;
  readonly temp: string;
  readonly cache: string;
  /** Runs a command to its end, with its input closed. */
  run(commandLine: CommandLine, options?: CommandOptions): Promise<Output>;
  start(commandLine: CommandLine, options?: CommandOptions): RunningProcess;
}

const DEFAULT_TIME_LIMIT_MS = 180_000;

/** Lends a sandbox, then ends what still runs in it and deletes it. */
export async function withSandbox<T>(options: SandboxOptions, use: (sandbox: Sandbox) => Promise<T>): Promise<T> {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'plugport-')));
  const home = join(root, 'home');
  const folders = {
    home,
    project: join(home, 'project'),
    temp: join(root, 'tmp'),
    cache: options.cache ?? join(root, 'cache'),
  };
  const baseEnv = {
    PATH: options.path,
    HOME: home,
    USERPROFILE: home,
    TMPDIR: folders.temp,
    LANG: 'C.UTF-8',
    TERM: 'dumb',
    NO_COLOR: '1',
  };
  const started: RunningProcess[] = [];

  const sandbox: Sandbox = {
    ...folders,
    path: options.path,
    start(commandLine, { env, stderrFile } = {}) {
      const running = start(commandLine, {
        cwd: folders.project,
        env: { ...options.env, ...baseEnv, ...env },
        timeLimitMs: options.timeLimitMs ?? DEFAULT_TIME_LIMIT_MS,
        stderrFile,
      });
      started.push(running);
      return running;
    },
    run(commandLine, commandOptions) {
      const running = sandbox.start(commandLine, commandOptions);
      running.stdin.end();
      return running.finished;
    },
  };

  try {
    for (const folder of Object.values(folders)) await mkdir(folder, { recursive: true });
    return await use(sandbox);
  } finally {
    await Promise.all(started.map((running) => running.stop()));
    await rm(root, { recursive: true, force: true, maxRetries: 3 });
  }
}
