// Confines through the user's sandbox-runtime, which is the way on macOS.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { installationOf, isWithinAny } from '../../base/process/bubblewrap.js';
import { findCommand } from '../../base/process/search-path.js';
import type { Engine } from '../../model/confinement.js';
import { type Sandboxed, type Sandboxing, USE_PROXY } from './sandboxing.js';
import { MACOS_PATHS, SYSTEM_PATHS } from './system.js';

/** What `srt-inside.ts` is told, in one variable. Both files lie in a folder that it may write to. */
export interface InsideOrders {
  commandLine: string[];
  cwd: string;
  env: Record<string, string>;
  signalFile: string;
  exitFile: string;
}

export async function underSrt(
  { program, path }: Engine & { kind: 'srt' },
  { launch, stdio, network }: Sandboxing,
  folder: string,
): Promise<Sandboxed> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'plugport-')));
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
  const [settings, forSrt, shared] = [join(scratch, 'srt.json'), join(scratch, 'srt'), join(scratch, 'shared')];
  const temp = join(shared, 'tmp');
  for (const each of [forSrt, temp]) mkdirSync(each, { recursive: true });
  // The wrapper's own proxy judges the hosts, so that both engines refuse and note the same.
  const proxy = createServer((socket) => network().proxy(socket)).listen(0, '127.0.0.1');
  await once(proxy, 'listening');

  // srt puts their paths into a shell command unquoted, and their real ones rarely hold a space.
  const helpers = ['bash', 'socat']
    .flatMap((name) => findCommand([name], path) ?? [])
    .map((each) => realpathSync(each));
  const programs = [program, ...helpers, ...launch.programs];
  const readable = [
    ...[...SYSTEM_PATHS, ...(process.platform === 'darwin' ? MACOS_PATHS : [])].filter(existsSync),
    // It shows a link only with its folder.
    ...programs.flatMap((each) => [installationOf(each), dirname(each)]),
    ...[...launch.read, ...launch.write].map(({ real }) => real),
    forSrt,
  ];
  const allowWrite = [shared, ...launch.write.map(({ real }) => real)];
  writeFileSync(
    settings,
    JSON.stringify({
      network: { allowedDomains: [], deniedDomains: [], httpProxyPort: (proxy.address() as AddressInfo).port },
      // It would let every program write to a temporary folder of its own.
      filesystem: {
        denyRead: ['/'],
        allowRead: readable,
        allowWrite,
        denyWrite: ['/tmp/claude', '/private/tmp/claude'].filter(existsSync),
      },
    }),
  );

  const [signalFile, exitFile] = [join(shared, 'signal'), join(shared, 'exit')];
  // Held open, since the program could put links in their place.
  const signals = openSync(signalFile, 'w');
  const exits = openSync(exitFile, 'w+');
  const orders: InsideOrders = {
    commandLine: launch.commandLine,
    cwd: isWithinAny(readable, launch.cwd) ? launch.cwd : temp,
    env: { ...launch.env, ...(launch.env.TMPDIR === '/tmp' && { TMPDIR: temp }), ...USE_PROXY },
    signalFile,
    exitFile,
  };
  // It leaves files in its working folder, and opens some in its home for writing.
  const child = spawn(program, ['-s', settings, '--', process.execPath, join(folder, 'srt-inside.cjs')], {
    env: {
      PATH: [dirname(process.execPath), ...helpers.map(dirname), path].join(delimiter),
      HOME: forSrt,
      TMPDIR: forSrt,
      PLUGPORT_START: JSON.stringify(orders),
    },
    cwd: forSrt,
    detached: true,
    stdio: [stdio, stdio, 'inherit'],
  });
  const exitCode = once(child, 'exit').then(
    () => {
      const code = Number.parseInt(readFileSync(exits, 'utf8'), 10);
      if (Number.isNaN(code)) throw new Error('srt failed');
      return code;
    },
    ({ code }) => Promise.reject(new Error(`${program} cannot be run (${code})`)),
  );
  return { child, signal: (name) => writeSync(signals, `${name}\n`), exitCode };
}
