// Finds what can enforce a grant on this machine.

import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { unique } from '../base/lists.js';
import { findProgram, type Machine } from '../base/machine.js';
import { NAMESPACES, procMounts } from '../base/process/bubblewrap.js';
import { findCommand } from '../base/process/search-path.js';
import type { Engine } from '../model/confinement.js';
import { PlugportError } from '../model/diagnostics/error.js';
import { PROCESSORS } from './seccomp.js';

const GET_BUBBLEWRAP =
  'Install the packages bubblewrap and util-linux, for example with `sudo apt install bubblewrap`.';
const ALLOW_NAMESPACES =
  'Allow user namespaces: on Ubuntu 24.04 and later with an AppArmor profile for bwrap, in a container through its security options.';
const GET_SRT =
  'Install it with `npm install -g @anthropic-ai/sandbox-runtime`. On Linux it also needs bubblewrap, socat and ripgrep.';

const unavailable = (cause: string, hint: string) =>
  new PlugportError('confinement-unavailable', `No plugin can be confined here: ${cause}.`, { hint });

/** Why bubblewrap cannot be used here, if it cannot. */
export function bubblewrapObstacle(path: string): string | undefined {
  if (process.platform !== 'linux') return 'bubblewrap runs only on Linux';
  const missing = ['bwrap', 'prlimit'].find((command) => !findCommand([command], path));
  return missing ? `${missing} is not on PATH` : failureOf(findCommand(['bwrap'], path) as string, procMounts());
}

function failureOf(bwrap: string, options: readonly string[]): string | undefined {
  const trial = [...NAMESPACES, '--unshare-net', '--ro-bind', '/', '/', ...options, process.execPath, '--version'];
  const { status, stderr, error } = spawnSync(bwrap, trial, { env: {}, cwd: '/', encoding: 'utf8' });
  return status === 0 ? undefined : `bwrap failed (${error?.message ?? stderr?.trim()})`;
}

/** Throws when there is none, and says what to install. */
export function findEngine(machine: Machine): Engine {
  const { platform, env } = machine;
  const located = (command: string, hint: string) => {
    const found = findProgram(machine, [command]);
    if (!found) throw unavailable(`${command} is not on PATH`, hint);
    return found;
  };
  // The second outlives an upgrade that moves the first.
  const nodes = unique([process.execPath, findProgram(machine, ['node']) ?? process.execPath]);

  if (platform === 'darwin' || (platform === 'linux' && env.PLUGPORT_CONFINE_WITH === 'srt')) {
    for (const helper of platform === 'linux' ? ['bwrap', 'socat', 'rg'] : []) located(helper, GET_SRT);
    return { kind: 'srt', program: located('srt', GET_SRT), path: env.PATH ?? '', nodes };
  }
  if (platform !== 'linux' || !PROCESSORS[process.arch])
    throw unavailable(
      `there is no way to on ${platform} for ${process.arch}`,
      'Use Linux on x64 or arm64, WSL 2 or macOS.',
    );

  const [program, prlimit] = [located('bwrap', GET_BUBBLEWRAP), located('prlimit', GET_BUBBLEWRAP)];
  if (!failureOf(program, ['--unshare-user', ...procMounts()])) return { kind: 'bubblewrap', program, prlimit, nodes };
  // A container may refuse a new /proc. Going without one shows less, and few programs mind.
  const failure = failureOf(program, ['--unshare-user']);
  if (failure) throw unavailable(failure, ALLOW_NAMESPACES);
  return { kind: 'bubblewrap', program, prlimit, nodes, withoutProc: true };
}

/** A program of an engine that is no longer where it was found. */
export function missingFromEngine(engine: Engine): string | undefined {
  const programs = engine.kind === 'bubblewrap' ? [engine.program, engine.prlimit] : [engine.program];
  return engine.nodes.some(existsSync) ? programs.find((path) => !existsSync(path)) : engine.nodes[0];
}
