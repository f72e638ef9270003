import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { outputFile } from 'fs-extra/esm';
import { type ProcessOptions, type RunningProcess, start } from '../../base/process/process.js';
import { withScratch } from '../../base/scratch.js';
import type { Sandbox } from '../../model/contract/sandbox.js';

export interface SandboxOptions extends Pick<ProcessOptions, 'confine'> {
  /** Where clients and the commands of servers are found. */
  readonly path: string;
  /** The only other variables that a client gets from the caller. */
  readonly env?: Readonly<Record<string, string>>;
  /** For each process. */
  readonly timeLimitMs?: number;
  /** For a server to list its tools. */
  readonly startLimitMs?: number;
  /** Kept between sandboxes, for clients that unpack themselves on their first start. */
  readonly cache?: string;
  /** Tells package runners that there is no network. */
  readonly offline?: boolean;
  /** The folder to make it in. By default, the system's temporary one. */
  readonly parent?: string;
  /** Leave its folder in place afterwards. */
  readonly keep?: boolean;
}

export const DEFAULT_START_LIMIT_MS = 20_000;
const CLIENT_TIME_MS = 160_000;
/** Package runners then fail at once, rather than retry for a minute. */
const OFFLINE_VARIABLES = { npm_config_offline: 'true', UV_OFFLINE: '1' };

/** Lends a sandbox, then ends what still runs in it and deletes it. */
export function withSandbox<T>(options: SandboxOptions, use: (sandbox: Sandbox) => Promise<T>): Promise<T> {
  const { path, startLimitMs = DEFAULT_START_LIMIT_MS, timeLimitMs = startLimitMs + CLIENT_TIME_MS } = options;
  const { offline = false, parent, confine } = options;
  const lend = async (root: string) => {
    const home = join(root, 'home');
    const folders = {
      home,
      project: join(home, 'project'),
      temp: join(root, 'tmp'),
      cache: options.cache ?? join(root, 'cache'),
    };
    const baseEnv = emptyEnvironment(path, home, folders.temp);
    const started: RunningProcess[] = [];

    const sandbox: Sandbox = {
      ...folders,
      path,
      startLimitMs,
      offline,
      start(commandLine, { env, cwd = folders.project, stderrFile } = {}) {
        const running = start(commandLine, {
          cwd,
          env: { ...(offline && OFFLINE_VARIABLES), ...options.env, ...baseEnv, ...env },
          timeLimitMs,
          stderrFile,
          confine,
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
      await writeRunnerSettings(home, offline, options.env?.UV_CACHE_DIR);
      return await use(sandbox);
    } finally {
      await Promise.all(started.map((running) => running.stop()));
    }
  };
  return withScratch(lend, parent && join(parent, 'plugport-'), options.keep);
}

/** Package runners' variables as files, since some clients give a server few of their own variables. */
async function writeRunnerSettings(home: string, offline: boolean, uvCache: string | undefined): Promise<void> {
  const settings = join(home, process.platform === 'win32' ? 'AppData/Roaming' : '.config');
  const forUv = [offline && 'offline = true\n', uvCache && `cache-dir = ${JSON.stringify(uvCache)}\n`].filter(Boolean);
  if (offline) await outputFile(join(home, '.npmrc'), 'offline=true\n');
  if (forUv.length > 0) await outputFile(join(settings, 'uv', 'uv.toml'), forUv.join(''));
}

/** The least that programs need, with nothing of the user's in it. */
export function emptyEnvironment(PATH: string, home: string, temp: string): NodeJS.ProcessEnv {
  const shared = { PATH, HOME: home, USERPROFILE: home, TMPDIR: temp, LANG: 'C.UTF-8', TERM: 'dumb', NO_COLOR: '1' };
  if (process.platform !== 'win32') return shared;
  const { SystemRoot, ComSpec, PATHEXT } = process.env;
  const [APPDATA, LOCALAPPDATA] = ['Roaming', 'Local'].map((name) => join(home, 'AppData', name));
  return { ...shared, SystemRoot, ComSpec, PATHEXT, APPDATA, LOCALAPPDATA, TEMP: temp, TMP: temp };
}
