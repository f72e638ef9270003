import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { AddressInfo, Server, Socket } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import {
  installationOf,
  isWithinAny,
  linkMounts,
  MEMORY_GB,
  MOST_PROCESSES,
  NAMESPACES,
  outermost,
  procMounts,
} from '../../base/process/bubblewrap.js';
import type { Engine } from '../../model/confinement.js';
import { loopbackPorts } from '../rules.js';
import { keyringFilter } from '../seccomp.js';
import type { Mount, Preparation } from './launch.js';
import { type Sandboxed, type Sandboxing, USE_PROXY } from './sandboxing.js';
import { SYSTEM_PATHS } from './system.js';

type Bubblewrap = Engine & { kind: 'bubblewrap' };

const PROXY_PORT = 31280;
const [CHANNEL_FD, OPTIONS_FD, FILTER_FD, STATUS_FD] = [3, 4, 5, 6];

/** Runs inside: listens on each port of the sandbox's own loopback, hands the sockets to the wrapper, and ends. */
const HAND_OVER = `Promise.all(process.argv.slice(1).map((port) => new Promise((sent) => {
  const server = net.createServer().listen(Number(port), '127.0.0.1', () => process.send('port', server, sent));
}))).then(() => process.exit());`;

/** Its arguments are Node, the script above, its ports, the working folder, and the command line. */
function entryScript(waitsForPorts: boolean): string {
  const handOver = `command -p env -i NODE_CHANNEL_FD=${CHANNEL_FD} "$1" -e "$2" $3 </dev/null >/dev/null`;
  // With no host granted the proxy only notes refusals, which is not worth a slower start.
  return `${waitsForPorts ? `${handOver} || exit 126` : `(${handOver} 2>&1 &)`}
[ -d "$TMPDIR" ] || command -p mkdir -p -- "$TMPDIR"
{ [ -d "$4" ] || command -p mkdir -p -- "$4"; } && cd -- "$4" || exit 126
unset OLDPWD; shift 4; exec "$@" ${CHANNEL_FD}>&-`;
}

export function underBubblewrap(engine: Bubblewrap, { launch, stdio, hosts, network }: Sandboxing): Sandboxed {
  const ports = [PROXY_PORT, ...loopbackPorts(hosts)];
  const proxy = `http://127.0.0.1:${PROXY_PORT}`;
  const proxied = { ...USE_PROXY, HTTP_PROXY: proxy, HTTPS_PROXY: proxy, http_proxy: proxy, https_proxy: proxy };
  const env = { ...launch.env, ...proxied };
  const options = [
    ...[...NAMESPACES, '--unshare-user', '--unshare-net', '--unshare-uts', '--unshare-cgroup-try'],
    ...['--seccomp', `${FILTER_FD}`, '--json-status-fd', `${STATUS_FD}`, '--chdir', '/'],
    ...fileSystem(engine, launch),
    ...['--unsetenv', 'NODE_CHANNEL_FD', '--unsetenv', 'NODE_CHANNEL_SERIALIZATION_MODE'],
    ...Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
  ];
  // This byte ends an option, so the rest of such a value would be read as options.
  if (options.some((option) => option.includes('\0'))) throw new Error('a variable or path holds a null byte');

  const limits = [engine.prlimit, `--data=${MEMORY_GB * 2 ** 30}`, `--nproc=${MOST_PROCESSES}`, '--'];
  const enter = [
    '/bin/sh',
    '-c',
    entryScript(hosts.length > 0),
    'sh',
    process.execPath,
    HAND_OVER,
    ports.join(' '),
    launch.cwd,
  ];
  // The variables go through a pipe: none may act on bubblewrap itself, or show in a list of processes.
  const child = spawn(engine.program, ['--args', `${OPTIONS_FD}`, '--', ...limits, ...enter, ...launch.commandLine], {
    env: {},
    cwd: '/',
    detached: true,
    stdio: [stdio, stdio, 'inherit', 'ipc', 'pipe', 'pipe', 'pipe'],
  });
  const pipes = child.stdio as unknown as (Readable & Writable)[];
  pipes[OPTIONS_FD]?.on('error', () => {}).end(`${options.join('\0')}\0`);
  pipes[FILTER_FD]?.on('error', () => {}).end(keyringFilter());

  child.on('message', (_, listener) => {
    const { port } = (listener as Server).address() as AddressInfo;
    (listener as Server).on('connection', (socket: Socket) => {
      socket.allowHalfOpen = true;
      if (port === PROXY_PORT) network().proxy(socket);
      else network().forward(socket, port);
    });
  });

  let status = '';
  const reports = (pipes[STATUS_FD] as Readable).on('data', (chunk) => (status += chunk));
  const reported = (key: string) => Number(new RegExp(`"${key}": *(\\d+)`).exec(status)?.[1]);
  const exitCode = Promise.all([once(child, 'exit'), once(reports, 'close')]).then(
    () => {
      if (Number.isNaN(reported('exit-code'))) throw new Error('bubblewrap failed');
      return reported('exit-code');
    },
    ({ code }) =>
      Promise.reject(
        new Error(`${engine.program} cannot be run (${code}). Install bubblewrap, and run \`plugport doctor --fix\``),
      ),
  );
  function signal(name: NodeJS.Signals): void {
    try {
      // The sandbox's first process leads the group, and as that of a namespace takes no such signal itself.
      process.kill(-reported('child-pid'), name);
    } catch {
      child.kill(name);
    }
  }
  return { child, signal, exitCode };
}

function fileSystem({ prlimit, withoutProc }: Bubblewrap, launch: Preparation): string[] {
  const system = SYSTEM_PATHS.filter(existsSync);
  const programs = [prlimit, ...launch.programs];
  const installed = outermost(programs.map((program) => installationOf(program))).filter(
    (path) => !isWithinAny(system, path),
  );
  const writable = launch.write.map(({ real }) => real);
  const binds = [
    ...installed.map((path) => ({ flag: '--ro-bind', path, real: path })),
    ...placesOf(launch.read.filter(({ real }) => !isWithinAny(writable, real))).map((each) => ({
      flag: '--ro-bind',
      ...each,
    })),
    ...placesOf(launch.write).map((each) => ({ flag: '--bind', ...each })),
  ].sort((a, b) => a.path.length - b.path.length);
  const shown = [...system, ...binds.map(({ path }) => path)];
  const blank = launch.blank.filter((folder) => !isWithinAny(shown, folder));
  // A write below /tmp would succeed and be lost, so these get a file system of their own, which is then closed.
  const closed = outermost(blank.filter((folder) => folder.startsWith('/tmp/')));
  return [
    ...['--dev', '/dev', '--tmpfs', '/tmp'],
    ...system.flatMap((path) => ['--ro-bind', path, path]),
    ...closed.flatMap((folder) => ['--tmpfs', folder]),
    ...blank.flatMap((folder) => ['--dir', folder]),
    ...binds.flatMap(({ flag, real, path }) => [flag, real, path]),
    ...linkMounts(programs, shown),
    ...(withoutProc ? [] : procMounts()),
    ...[...closed, '/'].flatMap((folder) => ['--remount-ro', folder]),
  ];
}

/** Each folder at its real path, and at the one by which the user knows it. */
function placesOf(mounts: readonly Mount[]): Mount[] {
  const reals = outermost(mounts.map(({ real }) => real));
  const linked = mounts.filter(({ path }) => !isWithinAny(reals, path));
  return [...reals.map((real) => ({ path: real, real })), ...linked];
}
