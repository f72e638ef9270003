import type { CommandLine } from '../../base/process/process.js';
import { runProgramSync } from '../../base/process/run-program.js';

const BRING_UP_LOOPBACK = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';

/**
 * Wraps a command so that its only network is a private loopback, and no process of its outlives it.
 * A server that the command needs has to start inside it.
 */
export function loopbackOnly(commandLine: CommandLine): CommandLine {
  const asUser = process.getuid?.() === 0 ? [] : ['--map-root-user'];
  const namespaces = [...asUser, '--net', '--pid', '--mount-proc', '--kill-child'];
  return ['unshare', ...namespaces, 'sh', '-c', BRING_UP_LOOPBACK, 'sh', ...commandLine];
}

/** It takes Linux, `unshare`, `ip` and the right to create namespaces. */
export function canRunLoopbackOnly(): boolean {
  const [command, ...args] = loopbackOnly(['true']);
  return runProgramSync(command, args)?.status === 0;
}
